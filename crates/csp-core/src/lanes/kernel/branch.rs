//! Branching in every lane at once.
//!
//! A lane chooses a group and records it in its *tag*, two planes that go wherever the lane's literals go. The lane
//! itself then keeps the group's first possible literal, and a copy that is resumed later keeps the others.

use super::planes::{Slab, Slot};
use super::vector::Vector;
use crate::lanes::program::Program;

/// Bits of a home's degree, the number of its open neighbours.
pub const DEGREE_BITS: usize = 5;

/// Adds `carry` to the digits of a bit-sliced number. The top digit stays set once it is reached.
#[inline(always)]
fn carry_into<V: Vector>(digits: &mut [V], mut carry: V) {
    let (top, lower) = digits.split_last_mut().expect("a number has digits");
    for digit in lower {
        (*digit, carry) = (*digit ^ carry, *digit & carry);
    }
    *top = *top | carry;
}

/// Adds `a` and `b` to a digit, and returns the carry.
#[inline(always)]
fn full_adder<V: Vector>(digit: &mut V, a: V, b: V) -> V {
    let carry;
    (*digit, carry) = digit.add3(a, b);
    carry
}

/// How many of the planes are set in each lane, lowest digit first. From `2^(BITS - 1)` on, only the top digit counts.
#[inline(always)]
fn count<V: Vector, const BITS: usize>(slab: &Slab<V>, slots: &[Slot]) -> [V; BITS] {
    let mut digits = [slab.zero; BITS];
    let (fours, rest) = slots.as_chunks();
    for &[a, b, c, d] in fours {
        let first = full_adder(&mut digits[0], slab.get(a), slab.get(b));
        let second = full_adder(&mut digits[0], slab.get(c), slab.get(d));
        let carry = full_adder(&mut digits[1], first, second);
        carry_into(&mut digits[2..], carry);
    }
    for &slot in rest {
        carry_into(&mut digits, slab.get(slot));
    }
    digits
}

/// Tags each of the `wanted` lanes with its smallest open group. Ties go to the highest degree if the program has
/// degrees, and then to the earliest group. Returns the lanes that had a group to choose.
#[inline(always)]
pub fn choose<V: Vector, const SIZE_BITS: usize>(slab: &mut Slab<V>, program: &Program, wanted: V) -> V {
    let zero = slab.zero;
    let (mut best_size, mut best_degree, mut chose) = ([!zero; SIZE_BITS], [zero; DEGREE_BITS], zero);
    for branch in &program.branches {
        let mut size = count::<V, SIZE_BITS>(slab, &program.branch_slots[branch.literals.clone()]);
        let mut open = zero;
        for &digit in &size[1..] {
            open = open | digit;
        }
        // Numbers are compared from the lowest digit up: a digit overrules the ones below unless it is equal.
        let mut better = zero;
        let mut degree = [zero; DEGREE_BITS];
        if program.has_degrees {
            degree = count(slab, &program.branch_slots[branch.neighbours.clone()]);
            for digit in 0..DEGREE_BITS {
                better = better.majority(degree[digit], !best_degree[digit]);
            }
        }
        for digit in 0..SIZE_BITS {
            size[digit] = size[digit] | size[SIZE_BITS - 1];
            better = better.majority(best_size[digit], !size[digit]);
        }
        better = open & (better | !chose);
        chose = chose | open;
        for digit in 0..SIZE_BITS {
            best_size[digit] = better.pick(size[digit], best_size[digit]);
        }
        if program.has_degrees {
            for digit in 0..DEGREE_BITS {
                best_degree[digit] = better.pick(degree[digit], best_degree[digit]);
            }
        }
        slab.set(branch.leads, better);
    }
    for plane in program.tags.clone() {
        slab.set(slab.slot(plane), zero);
    }
    // The last group to take the lead kept it.
    let mut untagged = wanted;
    for branch in program.branches.iter().rev() {
        let won = untagged & slab.get(branch.leads);
        untagged = untagged ^ won;
        slab.add(branch.tag[0], won);
        slab.add(branch.tag[1], won);
    }
    wanted & chose
}

/// Cuts each lane's tagged group in two and keeps one side. Also finds which homes are open, as a sweep needs.
#[inline(always)]
pub fn decide<V: Vector>(slab: &mut Slab<V>, program: &Program, resumed: V) {
    for cut in &program.cuts {
        let tagged = slab.get(cut.tag[0]) & slab.get(cut.tag[1]);
        let (mut past_first, mut one, mut two) = (slab.zero, slab.zero, slab.zero);
        for &slot in &program.branch_slots[cut.literals.clone()] {
            let possible = slab.get(slot);
            let kept = possible.unless_both(tagged, past_first ^ resumed);
            slab.set(slot, kept);
            (past_first, one, two) = (past_first | possible, one | kept, two | (one & kept));
        }
        slab.set(cut.open, two);
    }
}
