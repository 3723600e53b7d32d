//! Cuts a problem into *cubes*: disjoint subproblems, each made by a few decisions at the top of the tree.
//!
//! A sweep costs the same whether literals are possible or not, so each cube is laid out afresh with only those that
//! are still open. Cubes are also what threads share.

use std::cmp::Reverse;
use std::sync::Arc;

use super::kernel::LANES;
use super::problem::{Lists, Literal, Problem};
use super::program::Program;
use super::search::Effort;

/// How many times more work a cube should do than it wastes. Smaller cubes sweep faster, and waste more.
const WORK_PER_WASTE: f32 = 4.0;

/// What it costs to lay a cube out, in rounds. The rest of its waste is lanes that idle as it fills and drains.
const LAYOUT_ROUNDS: u64 = 10;

/// How fast the size of cubes follows their cost, and the sizes at which it can start.
const GAIN: f32 = 1.0 / 16.0;
const FIRST_REACH: f32 = 48.0;
const LARGE_REACH: f32 = 400.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Truth {
    False,
    Open,
    True,
}

/// A partial assignment.
#[derive(Clone)]
pub struct Cube {
    truths: Vec<Truth>,
    /// How many literals of each exactly-one group are not false, or `SATISFIED` once one is true.
    sizes: Vec<u32>,
    open: usize,
    /// A number that the cube's descendants inherit.
    pub class: usize,
}

/// Larger than any real size. A satisfied group has no open literal left to remove.
const SATISFIED: u32 = u32::MAX;

impl Cube {
    /// The cube in which nothing is decided.
    pub fn whole(problem: &Problem) -> Self {
        let sizes = problem.groups.iter().take(problem.exact).map(|group| group.len() as u32).collect();
        Self { truths: vec![Truth::Open; problem.literals], sizes, open: problem.literals, class: 0 }
    }

    pub fn is_open(&self, literal: Literal) -> bool {
        self.truths[literal as usize] == Truth::Open
    }

    pub fn is_true(&self, literal: Literal) -> bool {
        self.truths[literal as usize] == Truth::True
    }

    /// Makes a literal false, if it is open.
    pub fn refute(&mut self, problem: &Problem, literal: Literal) {
        if self.is_open(literal) {
            self.truths[literal as usize] = Truth::False;
            self.open -= 1;
            problem.exact_groups_of(literal).for_each(|group| self.sizes[group] -= 1);
        }
    }

    /// Makes an open literal true, and its rivals false.
    pub fn assert(&mut self, problem: &Problem, literal: Literal) {
        self.truths[literal as usize] = Truth::True;
        self.open -= 1;
        for &group in &problem.groups_of[literal as usize] {
            problem.groups[group as usize].iter().for_each(|&rival| self.refute(problem, rival));
        }
        problem.exact_groups_of(literal).for_each(|group| self.sizes[group] = SATISFIED);
    }

    fn open_literals<'a>(&'a self, group: &'a [Literal]) -> impl Iterator<Item = Literal> {
        group.iter().copied().filter(|&literal| self.is_open(literal))
    }

    /// Makes lone survivors true until there are none. Returns `false` if a group runs empty.
    pub fn propagate(&mut self, problem: &Problem) -> bool {
        while let Some(group) = self.sizes.iter().position(|&size| size <= 1) {
            let Some(survivor) = self.open_literals(&problem.groups[group]).next() else { return false };
            self.assert(problem, survivor);
        }
        true
    }

    /// The open literals of the smallest exactly-one group. `order` breaks ties.
    pub fn choices<'a>(&'a self, problem: &'a Problem, order: &[usize]) -> impl Iterator<Item = Literal> + use<'a> {
        let smallest = order.iter().min_by_key(|&&group| self.sizes[group]);
        self.open_literals(smallest.map_or(&[], |&group| &problem.groups[group]))
    }

    pub fn true_literals(&self) -> impl Iterator<Item = Literal> {
        (0..).zip(&self.truths).filter(|&(_, &truth)| truth == Truth::True).map(|(literal, _)| literal)
    }

    /// The problem over the open literals of a propagated cube, and which literal of `problem` each of them is.
    pub fn residue(&self, problem: &Problem) -> (Problem, Vec<Literal>) {
        let originals: Vec<_> = (0..problem.literals as Literal).filter(|&literal| self.is_open(literal)).collect();
        let mut renamed = vec![0; problem.literals];
        (0..).zip(&originals).for_each(|(new, &old)| renamed[old as usize] = new);
        let (mut groups, mut exact, mut open) = (Lists::default(), 0, vec![0; problem.literals]);
        for (index, group) in problem.groups.iter().enumerate() {
            // Without a branch, since which literals are open cannot be predicted.
            let mut size = 0;
            for &literal in group {
                open[size] = renamed[literal as usize];
                size += usize::from(self.is_open(literal));
            }
            if size > 1 {
                groups.push(open[..size].iter().copied());
                exact += usize::from(index < problem.exact);
            }
        }
        (Problem::new(originals.len(), groups, exact), originals)
    }
}

/// The exactly-one groups, in the order that breaks ties between equal sizes.
pub fn branching_order(problem: &Problem) -> Vec<usize> {
    let mut order: Vec<_> = (0..problem.exact).collect();
    order.sort_by_cached_key(|&group| Reverse(problem.mean_rivals(group)));
    order
}

/// The cubes that are still to do, cut to size as they are handed out.
pub struct Cubes {
    pub problem: Arc<Problem>,
    /// Oldest first, which is about largest first.
    pub pending: Vec<Cube>,
    order: Vec<usize>,
    /// The most open literals in a cube that is handed out.
    reach: f32,
    pub effort: Effort,
}

impl Cubes {
    /// `roots` are handed out last first.
    pub fn new(problem: Arc<Problem>, roots: Vec<Cube>) -> Self {
        let order = branching_order(&problem);
        Self { problem, pending: roots, order, reach: FIRST_REACH, effort: Effort::default() }
    }

    /// No cubes, with the size that these have come to.
    pub fn fork(&self) -> Self {
        let (problem, order) = (self.problem.clone(), self.order.clone());
        Self { problem, pending: Vec::new(), order, reach: self.reach, effort: Effort::default() }
    }

    /// Starts with cubes that are large enough for a whole puzzle. Small ones pay only in a long search.
    pub fn start_large(&mut self) {
        self.reach = LARGE_REACH;
    }

    /// Takes note of what a cube cost.
    pub fn learn(&mut self, cost: Effort) {
        let waste = (cost.rounds + LAYOUT_ROUNDS) * LANES as u64 - cost.busy;
        let surplus = (cost.busy as f32 / waste as f32 / WORK_PER_WASTE - 1.0).min(4.0);
        self.reach =
            (self.reach * (1.0 - GAIN * surplus)).clamp(FIRST_REACH / 2.0, FIRST_REACH + self.problem.literals as f32);
    }

    /// Splits the newest cube until a part of it is small enough or fails. `None` if no cube is left.
    pub fn take(&mut self) -> Option<Taken> {
        let mut cube = self.pending.pop()?;
        loop {
            self.effort += Effort { nodes: 1, work: self.problem.groups.total() as u64, ..Effort::default() };
            if !cube.propagate(&self.problem) {
                self.effort.failures += 1;
                self.learn(Effort::default());
                return Some(Taken::Failure);
            }
            let unsatisfied = cube.sizes.iter().filter(|&&size| size != SATISFIED).count();
            if cube.open as f32 <= self.reach && Program::surely_fits(cube.open, unsatisfied) {
                return Some(Taken::Cube(cube));
            }
            let literal = cube.choices(&self.problem, &self.order).next();
            let literal = literal.expect("an open literal is in a group that is not satisfied");
            let mut others = cube.clone();
            others.refute(&self.problem, literal);
            self.pending.push(others);
            cube.assert(&self.problem, literal);
        }
    }
}

/// The end of one descent from a pending cube.
pub enum Taken {
    /// A propagated cube that fits a [`Program`].
    Cube(Cube),
    Failure,
}
