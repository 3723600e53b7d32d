//! Tasks on shared resources, and rectangles as their kin in two dimensions.

mod cumulative;
mod disjunctive;
mod edge_finding;
mod energy;
mod no_overlap;
mod timetable;

pub use self::cumulative::cumulative;
pub use self::disjunctive::{disjunctive, disjunctive_strict};
pub use self::no_overlap::{no_overlap, no_overlap_strict};
use super::shared::bounds;
use crate::model::{Assignment, Atom, Constraint, IntVar, MAX_VALUE, Model, any};

/// The times from `start` on, up to but not including `start + length`.
#[derive(Clone, Copy)]
struct Interval {
    start: IntVar,
    length: IntVar,
}

impl Interval {
    fn zip(starts: Vec<IntVar>, lengths: Vec<IntVar>) -> Vec<Self> {
        starts.into_iter().zip(lengths).map(|(start, length)| Self { start, length }).collect()
    }

    fn vars(self) -> [IntVar; 2] {
        [self.start, self.length]
    }

    /// Whether one of the two ends before the other starts.
    fn is_apart(self, other: Self, values: Assignment) -> bool {
        let precedes = |a: Self, b: Self| values.value(a.start) + values.value(a.length) <= values.value(b.start);
        precedes(self, other) || precedes(other, self)
    }

    /// The start and the end. The end is a view if the length is constant.
    fn edges(self, model: &mut Model) -> (IntVar, IntVar) {
        (self.start, model.var_for(self.start + self.length))
    }
}

/// Requires one of `escapes`, or that in one of the `pairs` of starts and ends one interval precedes the other.
///
/// Each order is a Boolean that switches a precedence on, which is what learning does best with.
fn post_apart(model: &mut Model, pairs: &[[(IntVar, IntVar); 2]], escapes: impl IntoIterator<Item = Atom>) {
    let orders = pairs.iter().flat_map(|&[a, b]| [(a.1, b.0), (b.1, a.0)]);
    let orders = orders.filter(|&(end, start)| bounds(model, end).0 <= bounds(model, start).1);
    let escapes = escapes.into_iter().filter(|&atom| model.settled(atom) != Some(false)).map(Constraint::from);
    let choice = any(escapes.chain(orders.map(|(end, start)| end.le(start))));
    model.post(choice);
}

/// Whether the magnitudes of `vars` add up to a value that a variable could have.
fn sum_fits(model: &Model, vars: impl IntoIterator<Item = IntVar>) -> bool {
    let magnitudes = vars.into_iter().map(|x| bounds(model, x)).map(|(min, max)| max.max(-min));
    magnitudes.fold(0, i64::saturating_add) <= MAX_VALUE
}

/// Most often a constant, so that the cases spend their assignments on the starts.
#[cfg(test)]
fn random_size(draw: &mut crate::testing::Draw) -> IntVar {
    match draw.int(0..=11) {
        0 => draw.var_in(-1..=2),
        1 | 2 => draw.var_in(1..=3),
        3 => 0.into(),
        _ => draw.int(1..=3).into(),
    }
}
