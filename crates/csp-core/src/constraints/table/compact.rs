//! Compact table (Demeulenaere et al., 2016): a bit for each row that is still possible, and for each value the set
//! of its rows. Those sets keep only their non-zero words, so memory is linear in the table.
//!
//! A reason is a minimal set of lost values that between them rule out the rows in question, the earliest preferred.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::engine::ones;
use crate::lists::Lists;
use crate::model::{Assignment, Atom, IntVar};
use crate::propagator::{Conflict, Context, Propagator, Setup, Trailed, Wake, Why};

/// The payload of a failure, where that of a removal is the number of the value.
const NO_ROW: u32 = u32::MAX;

/// The rows `64 * word + i` for the bits `i`.
#[derive(Clone, Copy)]
struct Rows {
    word: u32,
    bits: u64,
}

/// The values of a column that lie in `first..first + 64`.
#[derive(Clone, Copy)]
struct Chunk {
    first: i64,
    values: u64,
    /// The number of the first of them, among the values of all columns.
    number: u32,
}

impl Chunk {
    /// The number of the value at `bit`.
    #[inline]
    fn number(&self, bit: u32) -> usize {
        (self.number + (self.values & !(!0 << bit)).count_ones()) as usize
    }
}

struct Column {
    x: IntVar,
    chunks: std::ops::Range<usize>,
}

struct Index {
    columns: Vec<Column>,
    chunks: Vec<Chunk>,
    /// By the number of a value.
    supports: Lists<Rows>,
    /// A bit for each row.
    every_row: Vec<u64>,
}

/// The variables must be kept to the values of their columns by other means.
#[derive(Clone)]
pub(super) struct CompactTable {
    index: Arc<Index>,
    /// The rows that are still possible.
    live: Trailed,
    /// By chunk: the values that `live` takes to be there.
    present: Trailed,
    /// By value: the place in its supports where a live row was last found.
    residues: Vec<u32>,
    mask: Vec<u64>,
}

impl CompactTable {
    /// Takes each variable with its value in each row.
    pub fn new(columns: impl Iterator<Item = (IntVar, Vec<i64>)>) -> Self {
        let (mut placed, mut chunks, mut supports) = (Vec::new(), Vec::<Chunk>::new(), Vec::new());
        let (mut number, mut len) = (0, 0);
        for (x, values) in columns {
            let (start, mut cells) = (chunks.len(), values.into_iter().zip(0u32..).collect::<Vec<_>>());
            cells.sort_unstable();
            for same in cells.chunk_by(|a, b| a.0 == b.0) {
                let value = same[0].0;
                match chunks[start..].last_mut().filter(|chunk| value - chunk.first < 64) {
                    Some(chunk) => chunk.values |= 1 << (value - chunk.first),
                    None => chunks.push(Chunk { first: value, values: 1, number }),
                }
                for near in same.chunk_by(|a, b| a.1 / 64 == b.1 / 64) {
                    let bits = near.iter().fold(0, |bits, cell| bits | 1 << (cell.1 % 64));
                    supports.push((number as usize, Rows { word: near[0].1 / 64, bits }));
                }
                number += 1;
            }
            len = cells.len();
            placed.push(Column { x, chunks: start..chunks.len() });
        }
        let every_row: Vec<u64> = (0..len).step_by(64).map(|row| !0 >> (64 - (len - row).min(64))).collect();
        let (mask, unset) = (vec![0; every_row.len()], Trailed::default());
        let index =
            Index { columns: placed, chunks, supports: Lists::new(number as usize, supports.into_iter()), every_row };
        Self { index: Arc::new(index), live: unset, present: unset, residues: vec![0; number as usize], mask }
    }

    /// Drops the rows of the values that a column has lost, and says whether there were any.
    #[inline]
    fn update(
        cx: &mut impl Context,
        index: &Index,
        column: &Column,
        [live, present]: [Trailed; 2],
        mask: &mut [u64],
    ) -> bool {
        let (mut lost, mut kept) = (0, 0);
        for place in column.chunks.clone() {
            let (before, now) = (cx.load(present.at(place)), cx.word(column.x, index.chunks[place].first));
            (lost, kept) = (lost + (before & !now).count_ones(), kept + (before & now).count_ones());
        }
        if lost == 0 {
            return false;
        }
        // The rows to keep or those to drop, whichever take fewer values to list.
        let lists_kept = kept <= lost;
        if lists_kept {
            mask.fill(0);
        }
        for place in column.chunks.clone() {
            let chunk = &index.chunks[place];
            let (before, now) = (cx.load(present.at(place)), cx.word(column.x, chunk.first));
            cx.store(present.at(place), before & now);
            for bit in ones(before & if lists_kept { now } else { !now }) {
                for &Rows { word, bits } in index.supports.of(chunk.number(bit)) {
                    if lists_kept {
                        mask[word as usize] |= bits;
                    } else {
                        cx.store(live.at(word as usize), cx.load(live.at(word as usize)) & !bits);
                    }
                }
            }
        }
        if lists_kept {
            mask.iter().enumerate().for_each(|(word, bits)| cx.store(live.at(word), cx.load(live.at(word)) & bits));
        }
        true
    }
}

impl Propagator for CompactTable {
    fn scope(&self) -> Vec<IntVar> {
        self.index.columns.iter().map(|column| column.x).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let Index { columns, chunks, supports, every_row } = &*self.index;
        let mut live = every_row.clone();
        for column in columns {
            let (value, before) = (values.value(column.x), std::mem::replace(&mut live, vec![0; every_row.len()]));
            for chunk in &chunks[column.chunks.clone()] {
                let found = ones(chunk.values).filter(|&bit| chunk.first + i64::from(bit) == value);
                for rows in found.flat_map(|bit| supports.of(chunk.number(bit))) {
                    live[rows.word as usize] = before[rows.word as usize] & rows.bits;
                }
            }
        }
        live.into_iter().any(|bits| bits != 0)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Domain);
        setup.idempotent();
        self.live = setup.trailed_block(self.index.every_row.iter().copied());
        self.present = setup.trailed_block(self.index.chunks.iter().map(|chunk| chunk.values));
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let Self { index, live, present, residues, mask, .. } = self;
        let (mut changes, mut changed) = (0, 0);
        for (place, column) in index.columns.iter().enumerate() {
            if Self::update(cx, index, column, [*live, *present], mask) {
                (changes, changed) = (changes + 1, place);
            }
        }
        if changes == 0 {
            return Ok(());
        }
        if (0..mask.len()).all(|word| cx.load(live.at(word)) == 0) {
            return cx.fail(|why| why.later(NO_ROW));
        }
        // If only one column lost values, its others keep their rows.
        for (_, column) in index.columns.iter().enumerate().filter(|&(place, _)| changes > 1 || place != changed) {
            if cx.is_fixed(column.x) {
                continue;
            }
            for place in column.chunks.clone() {
                let (chunk, before, mut doomed) = (&index.chunks[place], cx.load(present.at(place)), 0);
                for bit in ones(before) {
                    let (supports, residue) = (index.supports.of(chunk.number(bit)), &mut residues[chunk.number(bit)]);
                    let is_live = |rows: &Rows| cx.load(live.at(rows.word as usize)) & rows.bits != 0;
                    if !is_live(&supports[*residue as usize]) {
                        match supports.iter().position(is_live) {
                            Some(found) => *residue = found as u32,
                            None => doomed |= 1 << bit,
                        }
                    }
                }
                if doomed != 0 {
                    cx.store(present.at(place), before & !doomed);
                    let number = |value: i64| chunk.number((value - chunk.first) as u32) as u32;
                    cx.remove_word(column.x, chunk.first, doomed, |value, why| why.later(number(value)))?;
                }
            }
        }
        Ok(())
    }

    fn explain(&self, _: Atom, removed: u32, why: &mut Why) {
        let Index { columns, chunks, supports, every_row } = &*self.index;
        let mut unexplained: SmallVec<[u64; 16]> = smallvec![0; every_row.len()];
        match removed {
            NO_ROW => unexplained.copy_from_slice(every_row),
            _ => supports.of(removed as usize).iter().for_each(|rows| unexplained[rows.word as usize] = rows.bits),
        }
        // Each lost value that bears on those rows: when it went, its number, its column and itself.
        let mut lost = SmallVec::<[(u32, usize, usize, i64); 32]>::new();
        for (place, column) in columns.iter().enumerate() {
            for chunk in &chunks[column.chunks.clone()] {
                for bit in ones(chunk.values & !why.word(column.x, chunk.first)) {
                    let (number, value) = (chunk.number(bit), chunk.first + i64::from(bit));
                    if supports.of(number).iter().any(|rows| unexplained[rows.word as usize] & rows.bits != 0) {
                        lost.push((why.since(column.x.ne(value)), number, place, value));
                    }
                }
            }
        }
        lost.sort_unstable();
        // A value is needed only for rows that no earlier one rules out, and no later one that is needed.
        let mut first_kills = SmallVec::<[(usize, Rows); 32]>::new();
        for (turn, &(_, number, ..)) in lost.iter().enumerate() {
            for &Rows { word, bits } in supports.of(number) {
                let bits = bits & unexplained[word as usize];
                unexplained[word as usize] ^= bits;
                first_kills.extend((bits != 0).then_some((turn, Rows { word, bits })));
            }
        }
        let (mut covered, mut needed) = (unexplained, SmallVec::<[(usize, i64); 16]>::new());
        for kills in first_kills.chunk_by(|a, b| a.0 == b.0).rev() {
            if kills.iter().any(|(_, rows)| rows.bits & !covered[rows.word as usize] != 0) {
                let (_, number, place, value) = lost[kills[0].0];
                supports.of(number).iter().for_each(|rows| covered[rows.word as usize] |= rows.bits);
                needed.push((place, value));
            }
        }
        needed.sort_unstable();
        why.always();
        for same in needed.chunk_by(|a, b| a.0 == b.0) {
            why.add_absent(columns[same[0].0].x, same.iter().map(|entry| entry.1));
        }
    }
}
