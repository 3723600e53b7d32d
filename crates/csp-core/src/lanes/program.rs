//! Lays a problem out for the kernel: which plane holds what, and flat lists of slots in the order of use.
//!
//! The groups that are not [homes](super::homes) *cross* them. A crossing group watches only the homes of its literals,
//! and a home watches the exactly-one groups that cross it. So every deduction passes through a home, and a literal
//! needs no plane to say that it is true.

use std::cmp::Reverse;
use std::ops::Range;

use super::bands::{self, Band};
use super::homes::Homes;
use super::kernel::{InstructionSet, MAX_PLANES, Slot};
use super::problem::{Lists, Literal, Problem};

/// The most rows of a band: enough for a 36 by 36 Sudoku.
pub const MAX_BAND_SIDE: usize = 6;

/// Groups of one shape. Each is its *open* plane, its literals, and `watches` planes for each literal, list by list.
#[derive(Clone)]
pub struct GroupRun {
    pub size: usize,
    pub watches: usize,
    pub exact: bool,
    pub slots: Vec<Slot>,
}

/// Bands of one shape. Each row is laid out like a group with one watch, part by part.
#[derive(Clone)]
pub struct BandRun {
    pub side: usize,
    pub part: usize,
    pub follows: bool,
    pub slots: Vec<Slot>,
}

/// A group that a lane may choose. Ranges are of [`Program::branch_slots`].
#[derive(Clone)]
pub struct Branch {
    pub literals: Range<usize>,
    /// The *open* planes of the homes that share a group with this one.
    pub neighbours: Range<usize>,
    /// Working space: where this group is the best so far.
    pub leads: Slot,
    /// The two planes that are both set where this group is chosen.
    pub tag: [Slot; 2],
}

/// A group that is visited when lanes apply their choices: a home or a branch.
#[derive(Clone)]
pub struct Cut {
    pub literals: Range<usize>,
    pub open: Slot,
    pub tag: [Slot; 2],
}

/// What a program is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Many instances with few solutions each. Stronger propagation and its analysis pay.
    Deciding,
    /// One short run through many solutions.
    Counting,
    /// A long search that orders the branches itself. They are the homes alone, where those are enough.
    Scouting,
}

/// A problem as the kernel runs it. Plane `l` is literal `l`; slack literals, tags and working planes follow.
#[derive(Clone)]
pub struct Program {
    pub set: InstructionSet,
    /// The problem's literals, and after them one slack literal for each home that is only a part of its group.
    pub literals: usize,
    pub tags: Range<usize>,
    /// Words in a lane's row, which holds its literals and tags.
    pub row_length: usize,
    pub planes: usize,
    /// Planes that are set in no lane and in every lane, for padding.
    pub never: Slot,
    pub always: Slot,
    pub bands: Vec<BandRun>,
    pub crossers: Vec<GroupRun>,
    pub homes: Vec<GroupRun>,
    pub branches: Vec<Branch>,
    pub cuts: Vec<Cut>,
    pub branch_slots: Vec<Slot>,
    pub has_degrees: bool,
    pub largest_branch: usize,
    /// The [work](super::search::Effort::work) of one round.
    pub round_work: u64,
}

/// A program in the making.
struct Layout<'a> {
    problem: &'a Problem,
    homes: Homes,
    /// Whether each exactly-one group is filtered as a home, or as a band's column and so has no plane.
    is_home: Vec<bool>,
    is_column: Vec<bool>,
    width: usize,
    /// The plane of the first home. Those of the other homes and then of the crossing groups follow.
    first_open: usize,
    /// The *open* plane of each exactly-one group.
    open: Vec<Slot>,
    program: Program,
}

impl Program {
    /// Whether there are planes enough for any problem with so many literals and exactly-one groups.
    pub fn surely_fits(literals: usize, exact: usize) -> bool {
        // A group takes at most a slack literal, two *open* planes and one to lead in. The rest is tags and padding.
        literals + 4 * exact + 256 <= MAX_PLANES
    }

    /// `None` if the problem has an empty group, or needs more planes than there are.
    pub fn new(problem: &Problem, set: InstructionSet, purpose: Purpose) -> Option<Self> {
        if problem.literals > MAX_PLANES || problem.groups.iter().any(<[_]>::is_empty) {
            return None;
        }
        let homes = Homes::find(problem);
        let (mut is_home, mut is_column) = (vec![false; problem.exact], vec![false; problem.exact]);
        homes.whole.iter().for_each(|&group| is_home[group] = true);
        let bands = if purpose == Purpose::Deciding { bands::find(problem, &is_home) } else { Vec::new() };
        bands.iter().flat_map(|band| &band.columns).for_each(|&column| is_column[column] = true);
        bands.iter().flat_map(|band| &band.rows).for_each(|&row| is_column[row] = false);
        let crossing: Vec<_> = (0..problem.exact).filter(|&group| !is_home[group] && !is_column[group]).collect();
        let is_scouting = purpose == Purpose::Scouting;
        let neighbours = if homes.has_slack() || is_scouting { None } else { homes.neighbours(problem) };
        let mut branches = homes.whole.clone();
        if neighbours.is_none() && (homes.has_slack() || !is_scouting) {
            branches.extend(&crossing);
            branches.sort_by_cached_key(|&group| Reverse(problem.mean_rivals(group)));
        }

        let (literals, width) = (homes.of.len(), set.width());
        let tags = literals..literals + 2 * (branches.len().isqrt() + 1);
        let row_length = tags.end.div_ceil(64);
        let first_open = 64 * row_length + 2;
        let first_crossing = first_open + homes.members.len();
        let planes = first_crossing + crossing.len() + branches.len();
        if planes > MAX_PLANES {
            return None;
        }
        let program = Self {
            set,
            literals,
            tags,
            row_length,
            planes,
            never: ((first_open - 2) * width) as Slot,
            always: ((first_open - 1) * width) as Slot,
            bands: Vec::new(),
            crossers: Vec::new(),
            homes: Vec::new(),
            branches: Vec::new(),
            cuts: Vec::new(),
            branch_slots: Vec::new(),
            has_degrees: neighbours.is_some(),
            round_work: 500 + 5 * problem.groups.total() as u64,
            largest_branch: branches.iter().map(|&group| problem.groups[group].len()).max().unwrap_or(0),
        };
        let mut open = vec![program.always; problem.exact];
        for (plane, &group) in (first_open..).zip(&homes.whole).chain((first_crossing..).zip(&crossing)) {
            open[group] = (plane * width) as Slot;
        }
        let mut layout = Layout { problem, homes, is_home, is_column, width, first_open, open, program };
        layout.add_crossers(&bands);
        layout.add_homes();
        layout.add_branches(&branches, neighbours.as_ref());
        Some(layout.program)
    }
}

/// The slots of the run of this shape, which is made if there is none.
fn run_of(runs: &mut Vec<GroupRun>, size: usize, watches: usize, exact: bool) -> &mut Vec<Slot> {
    let found = runs.iter().rposition(|run| (run.size, run.watches, run.exact) == (size, watches, exact));
    let index = found.unwrap_or_else(|| {
        runs.push(GroupRun { size, watches, exact, slots: Vec::new() });
        runs.len() - 1
    });
    &mut runs[index].slots
}

impl Layout<'_> {
    fn slot(&self, plane: usize) -> Slot {
        (plane * self.width) as Slot
    }

    fn literal_slots<'a>(&self, literals: &'a [Literal]) -> impl Iterator<Item = Slot> + use<'a> {
        let width = self.width;
        literals.iter().map(move |&literal| (literal as usize * width) as Slot)
    }

    fn home_slot(&self, literal: Literal) -> Slot {
        self.slot(self.first_open + self.homes.of[literal as usize])
    }

    fn add_crossers(&mut self, bands: &[Band]) {
        let problem = self.problem;
        let mut is_row = vec![false; problem.exact];
        for band in bands {
            let mut slots = Vec::new();
            for &row in &band.rows {
                is_row[row] = true;
                let padded = |&column| {
                    bands::shared(problem, row, column).map(Some).chain(std::iter::repeat(None)).take(band.part)
                };
                let literals: Vec<_> = band.columns.iter().flat_map(padded).collect();
                slots.push(self.open[row]);
                slots.extend(
                    literals
                        .iter()
                        .map(|literal| literal.map_or(self.program.never, |literal| self.slot(literal as usize))),
                );
                slots.extend(
                    literals
                        .iter()
                        .map(|literal| literal.map_or(self.program.always, |literal| self.home_slot(literal))),
                );
            }
            let (side, part, follows) = (band.rows.len(), band.part, band.follows);
            match self.program.bands.last_mut() {
                Some(run) if (run.side, run.part, run.follows) == (side, part, follows) => run.slots.extend(slots),
                _ => self.program.bands.push(BandRun { side, part, follows, slots }),
            }
        }
        let mut runs = Vec::new();
        for (group, literals) in problem.groups.iter().enumerate() {
            let exact = group < problem.exact;
            if exact && (self.is_home[group] || self.is_column[group] || is_row[group]) {
                continue;
            }
            let slots = run_of(&mut runs, literals.len(), 1, exact);
            slots.push(if exact { self.open[group] } else { self.program.always });
            slots.extend(self.literal_slots(literals));
            slots.extend(literals.iter().map(|&literal| self.home_slot(literal)));
        }
        // The exactly-one groups go last, to find the lone survivors of the others.
        runs.sort_by_key(|run| run.exact);
        self.program.crossers = runs;
    }

    fn add_homes(&mut self) {
        let watched = |literal: Literal| {
            let groups = ((literal as usize) < self.problem.literals).then(|| self.problem.exact_groups_of(literal));
            groups.into_iter().flatten().filter(|&group| !self.is_home[group] && !self.is_column[group])
        };
        let mut runs = Vec::new();
        for (home, literals) in self.homes.members.iter().enumerate() {
            let watches = literals.iter().map(|&literal| watched(literal).count()).fold(1, usize::max);
            let slots = run_of(&mut runs, literals.len(), watches, true);
            slots.push(self.slot(self.first_open + home));
            slots.extend(self.literal_slots(literals));
            let start = slots.len();
            slots.resize(start + watches * literals.len(), self.program.always);
            for (position, &literal) in literals.iter().enumerate() {
                for (list, group) in watched(literal).enumerate() {
                    slots[start + list * literals.len() + position] = self.open[group];
                }
            }
        }
        self.program.homes = runs;
    }

    /// With `neighbours`, the branches are the homes in their order.
    fn add_branches(&mut self, branches: &[usize], neighbours: Option<&Lists>) {
        let mut all_slots = Vec::new();
        let mut append = |slots: &mut dyn Iterator<Item = Slot>| {
            let start = all_slots.len();
            all_slots.extend(slots);
            start..all_slots.len()
        };
        let (first_tag, base) = (self.program.tags.start, self.program.tags.len() / 2);
        let mut home_cuts = Vec::new();
        for (index, &group) in branches.iter().enumerate() {
            let literals = append(&mut self.literal_slots(&self.problem.groups[group]));
            let homes = neighbours.map_or(&[][..], |neighbours| &neighbours[index]);
            let neighbours = append(&mut homes.iter().map(|&home| self.slot(self.first_open + home as usize)));
            let tag = [self.slot(first_tag + index / base), self.slot(first_tag + base + index % base)];
            let leads = self.slot(self.program.planes - branches.len() + index);
            self.program.branches.push(Branch { literals: literals.clone(), neighbours, leads, tag });
            let cuts = if self.is_home[group] { &mut home_cuts } else { &mut self.program.cuts };
            cuts.push(Cut { literals, open: self.open[group], tag });
        }
        for home in self.homes.whole.len()..self.homes.members.len() {
            let literals = append(&mut self.literal_slots(&self.homes.members[home]));
            home_cuts.push(Cut { literals, open: self.slot(self.first_open + home), tag: [self.program.never; 2] });
        }
        // The homes go last, to see what the other cuts removed.
        self.program.cuts.append(&mut home_cuts);
        self.program.branch_slots = all_slots;
    }
}
