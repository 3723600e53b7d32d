//! Many instances of one problem, each given and answered as one byte a variable.

use super::kernel::{self, Columns, InstructionSet, LANES, LaneSet, Planes};
use super::problem::{Literal, Problem};
use super::program::{Program, Purpose};
use super::search::{Effort, Forest};

/// Sweeping of fresh instances stops when this many sixteenths are still moving. Search finishes those.
const PATIENCE: usize = 3;

/// Rounds between two looks at the budgets.
const ROUNDS_PER_CHECK: u32 = 8;

/// What became of an instance.
#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct Tally {
    /// Solutions found, up to the number asked for.
    pub solutions: u32,
    /// Rounds spent, summed over its lanes.
    spent: u32,
    /// The search was given up, so there may be more solutions.
    pub unfinished: bool,
}

impl Tally {
    /// That of an instance that has not been in the lanes.
    pub const UNTRIED: Self = Self { solutions: 0, spent: 0, unfinished: true };
}

/// When to leave an instance.
#[derive(Clone, Copy)]
pub struct Quota {
    pub solutions: u32,
    /// The instance's share of the [work](Effort::work), by the lanes that it holds.
    pub work: u64,
}

/// A problem laid out for batches, and the memory to run them.
pub struct Batcher {
    program: Program,
    columns: Columns,
    search: Forest,
    staging: Planes,
    /// The first solution of each instance that needed search, and whose it is.
    found_rows: Vec<u64>,
    found_owners: Vec<usize>,
}

impl Clone for Batcher {
    fn clone(&self) -> Self {
        Self::around(self.program.clone(), self.columns.clone())
    }
}

impl Batcher {
    /// `None` if the problem or an instance is too large. Each column must list a whole exactly-one group.
    pub fn new(problem: &Problem, columns: &[Vec<(u8, Literal)>], set: InstructionSet) -> Option<Self> {
        let program = Program::new(problem, set, Purpose::Deciding)?;
        Some(Self::around(program, Columns::new(columns, set)?))
    }

    fn around(program: Program, columns: Columns) -> Self {
        let (search, staging) = (Forest::new(), Planes::new());
        Self { program, columns, search, staging, found_rows: Vec::new(), found_owners: Vec::new() }
    }

    /// About the most nodes that an instance can get through on this much work.
    pub fn most_nodes(&self, work: u64) -> u64 {
        2 * LANES as u64 * (work / self.program.round_work + u64::from(ROUNDS_PER_CHECK) + 1)
    }

    /// Fills a tally for each instance, and the answer of each that has a solution unless `answers` is empty.
    ///
    /// `stopped` is polled often. Once it says so, all that is still open comes back unfinished.
    pub fn run(
        &mut self,
        givens: &[u8],
        quota: Quota,
        stopped: &dyn Fn() -> bool,
        tallies: &mut [Tally],
        answers: &mut [u8],
    ) -> Effort {
        self.search.reset(&self.program);
        tallies.fill(Tally::default());
        let block = LANES * self.columns.len();
        let mut answer_blocks = answers.chunks_mut(block);
        for (index, (givens, tallies)) in givens.chunks(block).zip(tallies.chunks_mut(LANES)).enumerate() {
            self.propagate(givens, index * LANES, tallies, answer_blocks.next());
        }
        self.search_the_rest(quota, stopped, tallies);
        if !answers.is_empty() {
            self.write_found(answers);
        }
        std::mem::take(&mut self.search.lanes.effort)
    }

    /// Settles what propagation alone can, with no lane moved, and makes roots of the other instances.
    fn propagate(&mut self, givens: &[u8], first: usize, tallies: &mut [Tally], answers: Option<&mut [u8]>) {
        let (program, planes, live) = (&self.program, &mut self.search.lanes.planes, LaneSet::first(tallies.len()));
        kernel::load(program, planes, &mut self.staging, &self.columns, givens);
        let verdicts = kernel::propagate(program, planes, live, LaneSet::default(), PATIENCE);
        verdicts.solved.iter().for_each(|lane| tallies[lane].solutions = 1);
        if let Some(answers) = answers.filter(|_| !verdicts.solved.is_empty()) {
            kernel::unload(program, planes, &mut self.staging, &self.columns, answers);
        }
        let open = live & !verdicts.solved & !verdicts.failed;
        kernel::transpose(program.set, planes, program.row_length, open);
        self.search.add_roots(program, open, first);
        self.search.lanes.effort +=
            Effort { nodes: live.len() as u64, failures: verdicts.failed.len() as u64, ..Effort::default() };
    }

    fn search_the_rest(&mut self, quota: Quota, stopped: &dyn Fn() -> bool, tallies: &mut [Tally]) {
        self.found_rows.clear();
        self.found_owners.clear();
        for round in 1_u32.. {
            let Some(solved) = self.search.round(&self.program) else { break };
            let [mut firsts, mut lasts] = [LaneSet::default(); 2];
            for lane in solved.iter() {
                let tally = &mut tallies[self.search.owner(lane)];
                firsts.set(lane, tally.solutions == 0);
                tally.solutions = quota.solutions.min(tally.solutions.saturating_add(1));
                lasts.set(lane, tally.solutions == quota.solutions);
            }
            kernel::save_rows(&self.program, &mut self.search.lanes.planes, firsts, &mut self.found_rows);
            self.found_owners.extend(firsts.iter().map(|lane| self.search.owner(lane)));
            self.search.abandon(lasts, |owner| tallies[owner].solutions < quota.solutions);
            if round % ROUNDS_PER_CHECK == 0 {
                if stopped() || self.search.is_too_deep(&self.program) {
                    return self.search.owners_at_work().for_each(|owner| tallies[owner].unfinished = true);
                }
                self.search.retain(|owner| {
                    let tally = &mut tallies[owner];
                    tally.spent = tally.spent.saturating_add(ROUNDS_PER_CHECK);
                    tally.unfinished = u64::from(tally.spent) * self.program.round_work > quota.work * LANES as u64;
                    !tally.unfinished
                });
            }
        }
    }

    fn write_found(&mut self, answers: &mut [u8]) {
        let (program, planes) = (&self.program, &mut self.search.lanes.planes);
        let (length, width) = (program.row_length, self.columns.len());
        let mut block = vec![0; self.found_owners.len().min(LANES) * width];
        for (owners, rows) in self.found_owners.chunks(LANES).zip(self.found_rows.chunks(LANES * length)) {
            kernel::restore_rows(program, planes, LaneSet::first(owners.len()), rows);
            kernel::transpose(program.set, planes, length, LaneSet::first(owners.len()));
            kernel::unload(program, planes, &mut self.staging, &self.columns, &mut block[..owners.len() * width]);
            for (&owner, answer) in owners.iter().zip(block.chunks(width)) {
                answers[owner * width..][..width].copy_from_slice(answer);
            }
        }
    }
}
