//! Between instances written as one byte a variable, and planes.
//!
//! The bytes of an instance are copied into a row of staging planes, so that a transposition spreads their bits.

use super::planes::{Planes, Slab, Slot, plane_at};
use super::rows::Rows;
use super::vector::Vector;
use super::{InstructionSet, LANE_WORDS, MAX_PLANES};
use crate::lanes::problem::{Lists, Literal};

/// How the bytes of an instance stand for literals. Byte 0 is "not given".
#[derive(Clone)]
pub struct Columns {
    /// For each column, its literals with their bytes.
    literals: Vec<Vec<(u8, Slot)>>,
    /// For each column and bit, the slots of the literals whose byte has that bit.
    with_bit: Lists,
}

impl Columns {
    /// `None` if there are no columns, or too many. No literal may be in two.
    pub fn new(columns: &[Vec<(u8, Literal)>], set: InstructionSet) -> Option<Self> {
        let slot = |&(byte, literal): &(u8, Literal)| (byte, (literal as usize * set.width()) as Slot);
        let literals: Vec<Vec<_>> = columns.iter().map(|column| column.iter().map(slot).collect()).collect();
        let mut with_bit = Lists::default();
        for column in &literals {
            for bit in 0..8 {
                with_bit.push(column.iter().filter(|(byte, _)| byte >> bit & 1 == 1).map(|&(_, slot)| slot.into()));
            }
        }
        (1..=MAX_PLANES / 8).contains(&columns.len()).then_some(Self { literals, with_bit })
    }

    /// Bytes in an instance.
    pub fn len(&self) -> usize {
        self.literals.len()
    }

    /// How many literals have a byte.
    pub fn literals(&self) -> usize {
        self.literals.iter().map(Vec::len).sum()
    }

    /// Words in an instance's row.
    pub fn row_length(&self) -> usize {
        self.len().div_ceil(8)
    }

    /// A row's last word holds the instance's last eight bytes, though they may overlap the word before.
    #[inline(always)]
    fn bit_plane(&self, column: usize, bit: usize) -> usize {
        let (word, last) = (column / 8, self.row_length() - 1);
        let byte = if word == last { column - self.len().saturating_sub(8) } else { column % 8 };
        plane_at(word, 8 * byte + bit, self.row_length())
    }
}

/// The lanes below `count`, in the order in which their rows lie in memory.
#[inline(always)]
fn in_row_order(count: usize) -> impl Iterator<Item = usize> {
    (0..64 * LANE_WORDS).map(|i| i % LANE_WORDS * 64 + i / LANE_WORDS).filter(move |&lane| lane < count)
}

/// Copies instances into the rows of the first lanes.
#[inline(always)]
pub fn write_rows<V: Vector>(zero: V, planes: &mut Planes, columns: &Columns, instances: &[u8]) {
    let (width, length) = (columns.len(), columns.row_length());
    let mut rows = Rows::of(zero, planes, length);
    for lane in in_row_order(instances.len() / width) {
        let instance = &instances[lane * width..][..width];
        rows.write_from(lane, instance.as_chunks().0, u64::from_le_bytes);
        let short = || instance.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        rows.set(lane, length - 1, instance.last_chunk().map_or_else(short, |bytes| u64::from_le_bytes(*bytes)));
    }
}

/// The inverse of [`write_rows`], where the overlap in the last word may hold anything.
#[inline(always)]
pub fn read_rows<V: Vector>(zero: V, planes: &mut Planes, columns: &Columns, instances: &mut [u8]) {
    let (width, length) = (columns.len(), columns.row_length());
    let rows = Rows::of(zero, planes, length);
    for lane in in_row_order(instances.len() / width) {
        let instance = &mut instances[lane * width..][..width];
        let last = rows.get(lane, length - 1).to_le_bytes();
        match instance.last_chunk_mut() {
            Some(bytes) => *bytes = last,
            None => instance.copy_from_slice(&last[..width]),
        }
        rows.read_into(lane, instance.as_chunks_mut().0, u64::to_le_bytes);
    }
}

/// Makes each literal of a column possible where its byte is given, or none is.
#[inline(always)]
pub fn apply_givens<V: Vector>(slab: &mut Slab<V>, staging: &Slab<V>, columns: &Columns) {
    for (column, literals) in columns.literals.iter().enumerate() {
        // Where each pair of bits has each of its four values.
        let mut pairs = [[slab.zero; 4]; 4];
        for (pair, values) in pairs.iter_mut().enumerate() {
            let low = staging.get(staging.slot(columns.bit_plane(column, 2 * pair)));
            let high = staging.get(staging.slot(columns.bit_plane(column, 2 * pair + 1)));
            *values = [!(low | high), low & !high, !low & high, low & high];
        }
        let [a, b, c, d] = &pairs;
        let blank = a[0] & b[0] & c[0] & d[0];
        for &(byte, slot) in literals {
            let byte = usize::from(byte);
            slab.set(slot, blank | (a[byte & 3] & b[byte >> 2 & 3] & c[byte >> 4 & 3] & d[byte >> 6]));
        }
    }
}

/// Writes the bytes of each solved lane. Those of the other lanes mean nothing.
#[inline(always)]
pub fn collect_answers<V: Vector>(slab: &Slab<V>, staging: &mut Slab<V>, columns: &Columns) {
    for column in 0..columns.len() {
        for bit in 0..8 {
            let mut plane = slab.zero;
            for &slot in &columns.with_bit[8 * column + bit] {
                plane = plane | slab.get(slot as Slot);
            }
            staging.set(staging.slot(columns.bit_plane(column, bit)), plane);
        }
    }
}
