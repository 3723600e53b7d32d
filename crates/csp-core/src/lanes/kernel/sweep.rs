//! Propagation in every lane at once, with no branch on data.
//!
//! A literal has one plane, *possible*. An exactly-one group has one too, *open*: it has several possible literals. A
//! possible literal is *claimed*, and so true, once one of its groups is not open. A sweep removes the rivals of claimed
//! literals, first in the groups that cross the homes and then in the homes.

use super::planes::{Slab, Slot};
use super::vector::Vector;
use crate::lanes::program::{BandRun, GroupRun, MAX_BAND_SIDE, Program};

/// What a sweep saw in each lane.
#[derive(Clone, Copy)]
pub struct Findings<V> {
    /// A group has two claimed literals, or needs one and has none.
    pub failed: V,
    /// A home came down to one literal, which the other groups have yet to see.
    pub moving: V,
    /// A home has several literals.
    pub open: V,
}

/// Where at least one, and at least two, of `literals` are set.
#[inline(always)]
fn one_and_two<V: Vector>(literals: &[V], zero: V) -> (V, V) {
    let (mut one, mut two, rest) = match literals {
        [a, b, c, rest @ ..] => (a.or3(*b, *c), a.majority(*b, *c), rest),
        [a, b] => (*a | *b, *a & *b, &[][..]),
        _ => (zero, zero, literals),
    };
    let (pairs, odd) = rest.as_chunks();
    for &[a, b] in pairs {
        (one, two) = (one.or3(a, b), two | one.majority(a, b));
    }
    if let &[a] = odd {
        (one, two) = (one | a, two | (one & a));
    }
    (one, two)
}

/// Loads `literals` into `possible` and removes the rivals of claimed ones there. Returns where any is claimed.
///
/// `watched` has one or more lists as long as `literals`, of the *open* planes that can claim each.
#[inline(always)]
fn drop_rivals<V: Vector>(
    slab: &Slab<V>,
    literals: &[Slot],
    watched: &[Slot],
    possible: &mut [V],
    free: &mut [V],
) -> V {
    let size = possible.len();
    let (literals, free, (first, mut others)) = (&literals[..size], &mut free[..size], watched.split_at(size));
    for i in 0..size {
        free[i] = slab.get(first[i]);
    }
    while let Some((next, rest)) = others.split_at_checked(size) {
        for i in 0..size {
            free[i] = free[i] & slab.get(next[i]);
        }
        others = rest;
    }
    let mut claimed = slab.zero;
    for i in 0..size {
        possible[i] = slab.get(literals[i]);
        claimed = claimed.or_difference(possible[i], free[i]);
    }
    for i in 0..size {
        possible[i] = possible[i].unless_both(free[i], claimed);
    }
    claimed
}

/// Stores a group's literals and judges it. `open` is its plane if it is an exactly-one group.
#[inline(always)]
fn conclude<V: Vector>(
    slab: &mut Slab<V>,
    literals: &[Slot],
    possible: &[V],
    claimed: V,
    open: Option<Slot>,
    findings: &mut Findings<V>,
) {
    let literals = &literals[..possible.len()];
    for i in 0..possible.len() {
        slab.set(literals[i], possible[i]);
    }
    judge(slab, one_and_two(possible, slab.zero), claimed, open, findings);
}

/// Takes note of where a filtered group has at least one and at least two literals.
#[inline(always)]
fn judge<V: Vector>(
    slab: &mut Slab<V>,
    (one, two): (V, V),
    claimed: V,
    open: Option<Slot>,
    findings: &mut Findings<V>,
) {
    findings.failed = findings.failed | (claimed & two);
    if let Some(open) = open {
        findings.failed = findings.failed | !one;
        findings.moving = findings.moving.or_difference(slab.get(open), two);
        findings.open = findings.open | two;
        slab.set(open, two);
    }
}

/// Filters groups as long as `possible`. It and `free` are working space of constant length, so registers.
#[inline(always)]
fn filter_groups<V: Vector>(
    slab: &mut Slab<V>,
    run: &GroupRun,
    possible: &mut [V],
    free: &mut [V],
    findings: &mut Findings<V>,
) {
    let size = possible.len();
    // The commonest runs get loops of their own, with no test inside.
    match (run.exact, run.watches) {
        (false, _) => filter_alike(slab, &run.slots, (false, 1 + 2 * size), possible, free, findings),
        (true, 1) => filter_alike(slab, &run.slots, (true, 1 + 2 * size), possible, free, findings),
        (true, watches) => filter_alike(slab, &run.slots, (true, 1 + (1 + watches) * size), possible, free, findings),
    }
}

#[inline(always)]
fn filter_alike<V: Vector>(
    slab: &mut Slab<V>,
    mut slots: &[Slot],
    (exact, stride): (bool, usize),
    possible: &mut [V],
    free: &mut [V],
    findings: &mut Findings<V>,
) {
    while let Some((group, rest)) = slots.split_at_checked(stride) {
        let (literals, watched) = group[1..].split_at(possible.len());
        let claimed = drop_rivals(slab, literals, watched, possible, free);
        conclude(slab, literals, possible, claimed, exact.then_some(group[0]), findings);
        slots = rest;
    }
}

/// Filters groups that do not fit the registers, by reading each twice.
#[inline(always)]
fn filter_long<V: Vector>(slab: &mut Slab<V>, run: &GroupRun, free: &mut Vec<V>, findings: &mut Findings<V>) {
    let (zero, size) = (slab.zero, run.size);
    for group in run.slots.chunks_exact(1 + (1 + run.watches) * size) {
        let (literals, watched) = group[1..].split_at(size);
        free.resize(free.len().max(size), zero);
        let (mut claimed, mut one, mut two) = (zero, zero, zero);
        for (i, (&literal, free)) in literals.iter().zip(&mut *free).enumerate() {
            *free = slab.get(watched[i]);
            for list in 1..run.watches {
                *free = *free & slab.get(watched[list * size + i]);
            }
            claimed = claimed.or_difference(slab.get(literal), *free);
        }
        for (&literal, &free) in literals.iter().zip(&*free) {
            let possible = slab.get(literal).unless_both(free, claimed);
            slab.set(literal, possible);
            (one, two) = (one | possible, two | (one & possible));
        }
        judge(slab, (one, two), claimed, run.exact.then_some(group[0]), findings);
    }
}

/// Filters [bands](crate::lanes::bands) of `side` by `side` parts with `part` literals each.
///
/// `SIDE` is the room for a side. If it is 3, so is `side`.
#[inline(always)]
fn filter_bands<V: Vector, const SIDE: usize>(
    slab: &mut Slab<V>,
    slots: &[Slot],
    (side, part, follows): (usize, usize, bool),
    possible: &mut [V],
    free: &mut [V],
    findings: &mut Findings<V>,
) {
    let (zero, length) = (slab.zero, side * part);
    let possible = &mut possible[..side * length];
    // Only unrolled do the arrays stay in registers, and the compiler finds these loops too long to unroll by itself.
    macro_rules! along_side {
        (|$index:ident| $body:block) => {
            if SIDE == 3 { along_side!(@unrolled $index $body 0 1 2) } else { for $index in 0..side $body }
        };
        (@unrolled $index:ident $body:block $($value:literal)*) => {{
            $({ let $index: usize = $value; $body })*
        }};
    }
    for band in slots.chunks_exact(side * (1 + 2 * length)) {
        let mut claimed = [zero; SIDE];
        let mut parts = [[zero; SIDE]; SIDE];
        let mut row_is_wide = [zero; SIDE];
        along_side!(|row| {
            let (literals, watched) = band[row * (1 + 2 * length) + 1..][..2 * length].split_at(length);
            let possible = &mut possible[row * length..][..length];
            if follows {
                for i in 0..length {
                    possible[i] = slab.get(literals[i]);
                }
            } else {
                claimed[row] = drop_rivals(slab, literals, watched, possible, free);
            }
            for column in 0..side {
                parts[row][column] = one_and_two(&possible[column * part..][..part], zero).0;
            }
            row_is_wide[row] = one_and_two(&parts[row][..side], zero).1;
        });
        // A part that is the last of its row or column holds their true literal.
        let mut needed = [[zero; SIDE]; SIDE];
        let mut column_is_taken = [zero; SIDE];
        along_side!(|column| {
            let mut down = [zero; SIDE];
            for row in 0..side {
                down[row] = parts[row][column];
            }
            let (one, two) = one_and_two(&down[..side], zero);
            findings.failed = findings.failed | !one;
            for row in 0..side {
                down[row] = down[row].unless_both(two, row_is_wide[row]);
                needed[row][column] = down[row];
            }
            column_is_taken[column] = one_and_two(&down[..side], zero).0;
        });
        along_side!(|row| {
            let (row_is_taken, is_taken_twice) = one_and_two(&needed[row][..side], zero);
            if follows {
                findings.failed = findings.failed | is_taken_twice;
            }
            let possible = &mut possible[row * length..][..length];
            for column in 0..side {
                let is_out = (row_is_taken | column_is_taken[column]) & !needed[row][column];
                for literal in &mut possible[column * part..][..part] {
                    *literal = *literal & !is_out;
                }
            }
            let group = &band[row * (1 + 2 * length)..];
            conclude(slab, &group[1..], possible, claimed[row], Some(group[0]), findings);
        });
    }
}

#[inline(always)]
fn run_groups<V: Vector>(slab: &mut Slab<V>, run: &GroupRun, scratch: &mut Vec<V>, findings: &mut Findings<V>) {
    let zero = slab.zero;
    macro_rules! in_registers {
        ($($size:literal)*) => {
            match run.size {
                // Plain words serve old CPUs only, and are not worth the code.
                $($size if V::WORDS > 1 => filter_groups(slab, run, &mut [zero; $size], &mut [zero; $size], findings),)*
                _ => filter_long(slab, run, scratch, findings),
            }
        };
    }
    in_registers!(2 3 4 5 6 7 8 9 10 11 12);
}

#[inline(always)]
fn run_bands<V: Vector>(slab: &mut Slab<V>, run: &BandRun, scratch: &mut Vec<V>, findings: &mut Findings<V>) {
    let zero = slab.zero;
    match (run.side, run.part, run.follows) {
        // The largest shape with a side of three or more that fits the registers.
        (3, 3, false) => {
            filter_bands::<V, 3>(slab, &run.slots, (3, 3, false), &mut [zero; 27], &mut [zero; 9], findings)
        }
        (3, 3, true) => filter_bands::<V, 3>(slab, &run.slots, (3, 3, true), &mut [zero; 27], &mut [], findings),
        shape @ (side, part, _) => {
            scratch.resize((side + 1) * side * part, zero);
            let (free, possible) = scratch.split_at_mut(side * part);
            filter_bands::<V, MAX_BAND_SIDE>(slab, &run.slots, shape, possible, free, findings);
        }
    }
}

/// Filters every group once.
#[inline(always)]
pub fn sweep<V: Vector>(slab: &mut Slab<V>, program: &Program) -> Findings<V> {
    let zero = slab.zero;
    let mut scratch = Vec::new();
    let mut findings = Findings { failed: zero, moving: zero, open: zero };
    for run in &program.bands {
        run_bands(slab, run, &mut scratch, &mut findings);
    }
    for runs in [&program.crossers, &program.homes] {
        // Only the homes tell whether a lane is moving or open.
        findings = Findings { failed: findings.failed, moving: zero, open: zero };
        for run in runs {
            run_groups(slab, run, &mut scratch, &mut findings);
        }
    }
    findings
}
