//! The operations on all lanes at once, written over one vector type and dispatched at run time.

mod branch;
mod bytes;
mod dispatch;
mod lane_set;
mod planes;
mod rows;
mod sweep;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use self::branch::DEGREE_BITS;
pub use self::bytes::Columns;
pub use self::dispatch::InstructionSet;
use self::dispatch::on_vectors;
pub use self::lane_set::LaneSet;
pub use self::planes::{MAX_PLANES, Planes, Slot, plane_at};
pub use self::rows::{Stacks, copy_rows, restore_rows, save_rows, tally_rows};
use super::program::Program;

/// Search nodes that advance together. The same on every CPU, so that the order of results is too.
pub const LANES: usize = 512;
const LANE_WORDS: usize = LANES / 64;

/// Groups up to this size are told apart up to 8 literals, and larger ones up to 64.
const SMALL_BRANCH: usize = 24;

/// What became of the lanes that were propagated. The rest of them are still moving.
#[derive(Clone, Copy, Default)]
pub struct Verdicts {
    pub failed: LaneSet,
    pub solved: LaneSet,
    pub stalled: LaneSet,
}

/// Turns the first `64 * length` planes into rows or back, at least for the given lanes.
pub fn transpose(set: InstructionSet, planes: &mut Planes, length: usize, lanes: LaneSet) {
    on_vectors!(set, |zero| for first in lanes.slabs(zero) {
        planes.slab(zero, first).transpose(length);
    });
}

/// Applies the tags of the `live` lanes, then sweeps until at most `patience` sixteenths of them are still moving.
pub fn propagate(program: &Program, planes: &mut Planes, live: LaneSet, resumed: LaneSet, patience: usize) -> Verdicts {
    on_vectors!(program.set, |zero| for first in live.slabs(zero) {
        let mut slab = planes.slab(zero, first);
        slab.set(program.never, zero);
        slab.set(program.always, !zero);
        let resumed = slab.part_of(&resumed);
        branch::decide(&mut slab, program, resumed);
    });
    let [mut failed, mut moving, mut open] = [LaneSet::default(); 3];
    loop {
        let still_moving = on_vectors!(program.set, |zero| {
            for first in live.slabs(zero) {
                let mut slab = planes.slab(zero, first);
                let findings = sweep::sweep(&mut slab, program);
                slab.report(slab.part_of(&failed) | findings.failed, &mut failed);
                slab.report(findings.moving, &mut moving);
                slab.report(findings.open, &mut open);
            }
            16 * (live & moving & !failed).len() > patience * live.len()
        });
        if !still_moving {
            let settled = live & !failed & !moving;
            return Verdicts { failed: live & failed, solved: settled & !open, stalled: settled & open };
        }
    }
}

/// Tags the `wanted` lanes with a group to branch on, and clears the tags of the other `live` ones. Returns the tagged.
pub fn choose(program: &Program, planes: &mut Planes, live: LaneSet, wanted: LaneSet) -> LaneSet {
    let mut tagged = LaneSet::default();
    on_vectors!(program.set, |zero| for first in live.slabs(zero) {
        let mut slab = planes.slab(zero, first);
        let wanted = slab.part_of(&wanted);
        let chose = if program.largest_branch <= SMALL_BRANCH {
            branch::choose::<_, 4>(&mut slab, program, wanted)
        } else {
            branch::choose::<_, 7>(&mut slab, program, wanted)
        };
        slab.report(chose, &mut tagged);
    });
    tagged
}

/// Starts a lane for each instance, with the literals that its givens allow. `staging` is working space.
pub fn load(program: &Program, planes: &mut Planes, staging: &mut Planes, columns: &Columns, instances: &[u8]) {
    let lanes = LaneSet::first(instances.len() / columns.len());
    staging.reshape(64 * columns.row_length());
    on_vectors!(program.set, |zero| bytes::write_rows(zero, staging, columns, instances));
    transpose(program.set, staging, columns.row_length(), lanes);
    on_vectors!(program.set, |zero| for first in lanes.slabs(zero) {
        let mut slab = planes.slab(zero, first);
        let first_unset = if columns.literals() == program.literals { program.literals } else { 0 };
        for plane in first_unset..64 * program.row_length {
            slab.set(slab.slot(plane), if plane < program.literals { !zero } else { zero });
        }
        bytes::apply_givens(&mut slab, &staging.slab(zero, first), columns);
    });
}

/// The inverse of [`load`] for solved lanes. The answers of the other lanes mean nothing.
pub fn unload(program: &Program, planes: &mut Planes, staging: &mut Planes, columns: &Columns, answers: &mut [u8]) {
    let lanes = LaneSet::first(answers.len() / columns.len());
    on_vectors!(program.set, |zero| for first in lanes.slabs(zero) {
        bytes::collect_answers(&planes.slab(zero, first), &mut staging.slab(zero, first), columns);
    });
    transpose(program.set, staging, columns.row_length(), lanes);
    on_vectors!(program.set, |zero| bytes::read_rows(zero, staging, columns, answers));
}
