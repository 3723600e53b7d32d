//! Lanes as rows of words, and the moves between lanes, lists and stacks.

use std::convert::identity;
use std::marker::PhantomData;

use super::dispatch::on_vectors;
use super::lane_set::{LaneList, LaneSet};
use super::planes::{Planes, REACH, Slot};
use super::vector::Vector;
use super::{LANE_WORDS, LANES};
use crate::lanes::program::Program;

/// Every lane's row, while the first `64 * length` planes are transposed. A row's words lie a vector apart.
pub struct Rows<'a, V> {
    words: &'a mut [u64; REACH],
    planes: usize,
    length: usize,
    vector: PhantomData<V>,
}

impl<'a, V: Vector> Rows<'a, V> {
    #[inline(always)]
    pub fn of(_: V, planes: &'a mut Planes, length: usize) -> Self {
        Self { planes: planes.len(), words: planes.words_from(0), length, vector: PhantomData }
    }

    /// Cutting the index to a slot changes nothing, and spares the bounds check.
    #[inline(always)]
    fn index(&self, lane: usize, word: usize) -> usize {
        let (first_word, within) = (lane / 64 % LANE_WORDS / V::WORDS * V::WORDS, lane / 64 % V::WORDS);
        usize::from((first_word * self.planes + (lane % 64 * self.length + word) * V::WORDS + within) as Slot)
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, word: usize) -> u64 {
        self.words[self.index(lane, word)]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, word: usize, value: u64) {
        self.words[self.index(lane, word)] = value;
    }

    /// Copies a lane's first words to `copy`, by fours so that one index serves several.
    #[inline(always)]
    pub fn read_into<T>(&self, lane: usize, copy: &mut [T], convert: impl Fn(u64) -> T) {
        let (fours, rest) = copy.as_chunks_mut::<4>();
        let mut start = self.index(lane, 0) as Slot;
        for four in fours {
            for (word, copy) in four.iter_mut().enumerate() {
                *copy = convert(self.words[usize::from(start) + word * V::WORDS]);
            }
            start = start.wrapping_add(4 * V::WORDS as Slot);
        }
        for (word, copy) in rest.iter_mut().enumerate().take(3) {
            *copy = convert(self.words[usize::from(start) + word * V::WORDS]);
        }
    }

    /// The inverse of [`read_into`](Self::read_into).
    #[inline(always)]
    pub fn write_from<T: Copy>(&mut self, lane: usize, copy: &[T], convert: impl Fn(T) -> u64) {
        let (fours, rest) = copy.as_chunks::<4>();
        let mut start = self.index(lane, 0) as Slot;
        for four in fours {
            for (word, &copy) in four.iter().enumerate() {
                self.words[usize::from(start) + word * V::WORDS] = convert(copy);
            }
            start = start.wrapping_add(4 * V::WORDS as Slot);
        }
        for (word, &copy) in rest.iter().enumerate().take(3) {
            self.words[usize::from(start) + word * V::WORDS] = convert(copy);
        }
    }

    /// Copies a lane to row `row` of `list`.
    #[inline(always)]
    fn save(&self, lane: usize, list: &mut [u64], row: usize) {
        self.read_into(lane, &mut list[row * self.length..][..self.length], identity);
    }

    /// Copies row `row` of `list` to a lane.
    #[inline(always)]
    fn restore(&mut self, lane: usize, list: &[u64], row: usize) {
        self.write_from(lane, &list[row * self.length..][..self.length], identity);
    }
}

/// Evaluates `$body` on a program's [`Rows`]. Short rows get a constant length: a move is then a few instructions.
macro_rules! on_rows {
    ($program:expr, $planes:expr, |$rows:pat_param| $body:expr) => {
        on_vectors!($program.set, |zero| on_rows!(@lengths $program.row_length, zero, $planes, $rows, $body, 1 2 3))
    };
    (@lengths $length:expr, $zero:ident, $planes:expr, $rows:pat_param, $body:expr, $($short:literal)*) => {
        match $length {
            $($short => {
                let $rows = Rows::of($zero, $planes, $short);
                $body
            })*
            length => {
                let $rows = Rows::of($zero, $planes, length);
                $body
            }
        }
    };
}

/// Appends the rows of these lanes to `list`.
pub fn save_rows(program: &Program, planes: &mut Planes, lanes: LaneSet, list: &mut Vec<u64>) {
    let start = list.len();
    list.resize(start + lanes.len() * program.row_length, 0);
    let list = &mut list[start..];
    on_rows!(program, planes, |rows| lanes.iter().enumerate().for_each(|(row, lane)| rows.save(lane, list, row)));
}

/// Writes the first rows of `list` into these lanes.
pub fn restore_rows(program: &Program, planes: &mut Planes, lanes: LaneSet, list: &[u64]) {
    on_rows!(program, planes, |mut rows| lanes
        .iter()
        .enumerate()
        .for_each(|(row, lane)| rows.restore(lane, list, row)));
}

/// Copies each lane of `from` to one of `to`, which has as many.
pub fn copy_rows(program: &Program, planes: &mut Planes, from: LaneSet, to: LaneSet) {
    let mut rooms = (LaneList::new(), LaneList::new());
    on_rows!(program, planes, |mut rows| {
        for (&from, &to) in from.list(&mut rooms.0).iter().zip(to.list(&mut rooms.1)) {
            for word in 0..rows.length {
                rows.set(to.into(), word, rows.get(from.into(), word));
            }
        }
    });
}

/// Adds one to `tally[k]` for each of these lanes whose row has `k` of the bits of `mask`.
pub fn tally_rows(program: &Program, planes: &mut Planes, lanes: LaneSet, mask: &[u64], tally: &mut [u64]) {
    if mask.iter().all(|&word| word == 0) {
        tally[0] += lanes.len() as u64;
        return;
    }
    let mut room = LaneList::new();
    on_rows!(program, planes, |rows| for &lane in lanes.list(&mut room) {
        let mut hits = 0;
        for (word, mask) in mask[..rows.length].iter().enumerate() {
            hits += (rows.get(lane.into(), word) & mask).count_ones();
        }
        tally[hits as usize] += 1;
    });
}

/// The nodes that each lane has put off. A lane takes from the top of its own stack, and from the bottom of others'.
pub struct Stacks {
    /// Rows, by depth and then by lane.
    list: Vec<u64>,
    /// The depth of each lane's oldest row, and one past that of its newest.
    bottoms: Box<[u32; LANES]>,
    tops: Box<[u32; LANES]>,
    /// The lanes whose stack is not empty.
    occupied: LaneSet,
}

impl Stacks {
    pub fn new() -> Self {
        Self {
            list: Vec::new(),
            bottoms: Box::new([0; LANES]),
            tops: Box::new([0; LANES]),
            occupied: LaneSet::default(),
        }
    }

    pub fn occupied(&self) -> LaneSet {
        self.occupied
    }

    /// The words that the stacks need, with room for one more row each.
    #[inline(always)]
    pub fn words(&self, program: &Program) -> usize {
        (1 + self.tops.iter().fold(0, |deepest, &top| top.max(deepest)) as usize) * LANES * program.row_length
    }

    /// Empties one lane's stack, and lets it start from depth 0 again.
    #[inline(always)]
    pub fn clear(&mut self, lane: usize) {
        (self.bottoms[lane], self.tops[lane]) = (0, 0);
        self.occupied.set(lane, false);
    }

    /// Copies each of these lanes onto its stack.
    pub fn push(&mut self, program: &Program, planes: &mut Planes, lanes: LaneSet) {
        let mut room = LaneList::new();
        on_vectors!(program.set, |zero| {
            self.list.resize(self.list.len().max(self.words(program)), 0);
            let (rows, list) = (Rows::of(zero, planes, program.row_length), &mut self.list[..]);
            for lane in lanes.list(&mut room).iter().map(|&lane| usize::from(lane) % LANES) {
                rows.save(lane, list, self.tops[lane] as usize * LANES + lane);
                self.tops[lane] += 1;
            }
        });
        self.occupied = self.occupied | lanes;
    }

    /// Moves the top of each of these lanes' stacks, none of which is empty, into its lane.
    pub fn pop(&mut self, program: &Program, planes: &mut Planes, lanes: LaneSet) {
        let mut room = LaneList::new();
        on_vectors!(program.set, |zero| {
            let mut rows = Rows::of(zero, planes, program.row_length);
            for lane in lanes.list(&mut room).iter().map(|&lane| usize::from(lane) % LANES) {
                self.tops[lane] -= 1;
                rows.restore(lane, &self.list, self.tops[lane] as usize * LANES + lane);
                self.occupied.set(lane, self.tops[lane] != self.bottoms[lane]);
            }
        });
    }

    /// Fills `idle` lanes, whose stacks are empty, from the bottoms of the others, and gives each its victim's owner.
    ///
    /// Returns the lanes that were filled.
    pub fn steal(
        &mut self,
        program: &Program,
        planes: &mut Planes,
        idle: LaneSet,
        owners: &mut [u32; LANES],
    ) -> LaneSet {
        let (mut thieves, mut filled) = (idle.iter(), LaneSet::default());
        on_vectors!(program.set, |zero| {
            let mut rows = Rows::of(zero, planes, program.row_length);
            while filled != idle && !self.occupied.is_empty() {
                for (victim, lane) in self.occupied.iter().zip(&mut thieves) {
                    rows.restore(lane, &self.list, self.bottoms[victim] as usize * LANES + victim);
                    self.bottoms[victim] += 1;
                    self.occupied.set(victim, self.tops[victim] != self.bottoms[victim]);
                    self.clear(lane);
                    owners[lane] = owners[victim];
                    filled.set(lane, true);
                }
            }
        });
        filled
    }
}
