//! Rectangles that do not overlap. Each pair gets a Boolean for each of the four ways to lie apart, and along each
//! axis a redundant timetable and energy check keep their breadths within the room that there is.

use super::cumulative::Task;
use super::disjunctive::MAX_PAIRWISE;
use super::energy::Energy;
use super::timetable::Timetable;
use super::{Interval, post_apart, sum_fits};
use crate::constraints::shared::{exprs, over_lists};
use crate::constraints::{maximum, minimum};
use crate::model::{Assignment, Constraint, Expr, Global, IntVar, Model};

/// No two of the rectangles `(x, y, width, height)` overlap. Sizes are not negative, and a rectangle without area may
/// lie anywhere.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let squares: Vec<_> = (0..4).map(|_| (model.int_var(0..=2), model.int_var(0..=2), 2, 2)).collect();
/// model.post(no_overlap(squares));
/// assert_eq!(model.solver().count()?, Count::Exact(24));
/// # Ok::<(), ModelError>(())
/// ```
pub fn no_overlap(
    rectangles: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
) -> Constraint {
    over_rectangles(rectangles, false)
}

/// Like [`no_overlap`], but a rectangle without area may not cut into another.
pub fn no_overlap_strict(
    rectangles: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
) -> Constraint {
    over_rectangles(rectangles, true)
}

fn over_rectangles(
    rectangles: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
    is_strict: bool,
) -> Constraint {
    let (xs, ys, widths, heights): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = rectangles.into_iter().collect();
    over_lists([exprs(xs), exprs(ys), exprs(widths), exprs(heights)], move |[xs, ys, widths, heights]| {
        let rectangles = Interval::zip(xs, widths).into_iter().zip(Interval::zip(ys, heights)).map(Into::into);
        Constraint::global(NoOverlap { rectangles: rectangles.collect(), is_strict })
    })
}

struct NoOverlap {
    /// The extent of each along both axes.
    rectangles: Vec<[Interval; 2]>,
    is_strict: bool,
}

impl Global for NoOverlap {
    fn scope(&self) -> Vec<IntVar> {
        self.rectangles.iter().flatten().flat_map(|side| side.vars()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let has_area = |sides: &&[Interval; 2]| sides.iter().all(|side| values.value(side.length) != 0);
        let solid: Vec<_> = self.rectangles.iter().filter(|sides| self.is_strict || has_area(sides)).collect();
        let are_apart = |i: usize, j: usize| (0..2).any(|axis| solid[i][axis].is_apart(solid[j][axis], values));
        self.rectangles.iter().flatten().all(|side| values.value(side.length) >= 0)
            && (0..solid.len()).all(|i| (0..i).all(|j| are_apart(i, j)))
    }

    fn decompose(&self, model: &mut Model) {
        let rectangles = &self.rectangles;
        rectangles.iter().flatten().for_each(|side| model.post(side.length.ge(0)));
        let edges: Vec<_> = rectangles.iter().map(|sides| sides.map(|side| side.edges(model))).collect();
        for (i, j) in (0..rectangles.len()).flat_map(|i| (0..i).map(move |j| (j, i))) {
            let sides = rectangles[i].into_iter().chain(rectangles[j]).filter(|_| !self.is_strict);
            post_apart(
                model,
                &[0, 1].map(|axis| [edges[i][axis], edges[j][axis]]),
                sides.map(|side| side.length.le(0)),
            );
        }
        for (along, across) in [(0, 1), (1, 0)] {
            if rectangles.len() > 2 && sum_fits(model, rectangles.iter().flat_map(|sides| sides[across].vars())) {
                let (starts, ends): (Vec<_>, Vec<_>) = edges.iter().map(|edges| edges[across]).unzip();
                let room = model.var_for(maximum(ends) - minimum(starts));
                let tasks = rectangles.iter().map(|sides| Task { time: sides[along], demand: sides[across].length });
                model.post(Timetable::new(tasks.clone().collect(), room, true));
                if rectangles.len() <= MAX_PAIRWISE {
                    model.post(Energy::new(tasks.collect(), room));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::scheduling::random_size;
    use crate::testing::{Draw, Harness};

    #[test]
    fn agrees_with_brute_force() {
        let rectangle =
            |draw: &mut Draw| (draw.var_in(0..=3), draw.var_in(-1..=1), random_size(draw), random_size(draw));
        Harness::new(|draw| {
            let rectangles: Vec<_> = (0..draw.size(0..=3)).map(|_| rectangle(draw)).collect();
            over_rectangles(rectangles, draw.one_in(2))
        })
        .assert();
    }
}
