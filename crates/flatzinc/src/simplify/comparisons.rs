//! Links the conditions of different comparisons of one sum.
//!
//! If `p → x ≤ y` and `q → x > y`, then `p` and `q` exclude each other. Bounds would show that only slowly, and late.

use csp_core::Relation;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::linear::Terms;
use super::{Constraint, Failure, Linear, Literal, Problem, REMOVED};
use crate::predicates::Control;
use crate::program::Var;

/// A claim is linked with this many of those next above it. Further links follow through those between.
const NEIGHBOURS: usize = 6;

/// Where `condition` holds, the sum is within `min..=max`, or is not `hole`.
#[derive(Clone, Copy)]
struct Claim {
    condition: Literal,
    min: i128,
    max: i128,
    hole: Option<i128>,
}

impl Claim {
    /// What an implication says of its sum, or of minus that if its first coefficient is negative.
    fn of(linear: &Linear) -> Self {
        let is_mirrored = linear.terms[0].0 < 0;
        let bound = if is_mirrored { -linear.bound } else { linear.bound };
        let open = Self { condition: linear.control.condition, min: i128::MIN, max: i128::MAX, hole: None };
        match linear.relation {
            Relation::AtMost if is_mirrored => Self { min: bound, ..open },
            Relation::AtMost => Self { max: bound, ..open },
            Relation::Equal => Self { min: bound, max: bound, ..open },
            Relation::NotEqual => Self { hole: Some(bound), ..open },
        }
    }

    fn place(self) -> i128 {
        self.hole.unwrap_or(if self.min == i128::MIN { self.max } else { self.min })
    }
}

fn sum_of(linear: &Linear) -> Terms {
    linear.terms.iter().map(|&(coefficient, var)| (coefficient * linear.terms[0].0.signum(), var)).collect()
}

fn is_conditional(linear: &Linear) -> bool {
    linear.control != Control::ALWAYS
}

impl Problem<'_> {
    pub(super) fn link_comparisons(&mut self) -> Result<(), Failure> {
        self.sharpen_by_all_different();
        self.settle()?;
        let mut claims = Vec::<SmallVec<[Claim; 2]>>::new();
        let mut sums = FxHashMap::<Terms, usize>::default();
        for takes_conditional in [true, false] {
            for (_, constraint) in &self.constraints {
                let Constraint::Linear(linear) = constraint else { continue };
                if is_conditional(linear) != takes_conditional || (!takes_conditional && sums.is_empty()) {
                    continue;
                }
                let sum = match takes_conditional {
                    true => *sums.entry(sum_of(linear)).or_insert(claims.len()),
                    false => sums.get(&sum_of(linear)).copied().unwrap_or(usize::MAX),
                };
                claims.resize(sums.len(), SmallVec::new());
                if let Some(claims) = claims.get_mut(sum) {
                    claims.extend(linear.implications().map(|half| Claim::of(&half)));
                }
            }
        }
        for mut claims in claims {
            claims.sort_by_key(|claim| claim.place());
            (0..claims.len()).for_each(|place| self.link(&claims, place));
        }
        self.settle()
    }

    /// Adds a clause for each way in which one claim contradicts its neighbours.
    fn link(&mut self, claims: &[Claim], place: usize) {
        let (claim, end) = (claims[place], claims.len().min(place + 1 + NEIGHBOURS));
        for other in &claims[place + 1..end] {
            if claim.min.max(other.min) > claim.max.min(other.max) {
                self.clause([!claim.condition, !other.condition]);
            }
        }
        let (Some(hole), near) = (claim.hole, &claims[place.saturating_sub(NEIGHBOURS)..end]) else { return };
        for above in near.iter().filter(|other| other.min == hole) {
            let below = std::iter::once(above).chain(near).find(|other| other.max == hole);
            if let Some(below) = below {
                self.clause([claim, *above, *below].map(|claim| !claim.condition));
            }
        }
    }

    /// Makes `x ≤ y` strict where all-different keeps the two apart. `x < y` and `y < x` then prove to be opposites.
    fn sharpen_by_all_different(&mut self) {
        let mut memberships = FxHashMap::<Var, SmallVec<[(usize, i64); 3]>>::default();
        for (index, (_, constraint)) in self.constraints.iter().enumerate() {
            let Constraint::AllDifferent(items) = constraint else { continue };
            for item in items.iter().filter(|item| !item.is_negated) {
                memberships.entry(item.var).or_default().push((index, item.offset));
            }
        }
        let cannot_be_tight = |linear: &Linear| {
            let (&[(a @ (1 | -1), x), (b, y)], Relation::AtMost) = (&linear.terms[..], linear.relation) else {
                return false;
            };
            let (Some(of_x), Some(of_y)) = (memberships.get(&x), memberships.get(&y)) else { return false };
            let meets = |&(group, offset): &(usize, i64)| {
                let shared = &of_y[of_y.partition_point(|other| other.0 < group)..];
                shared.first().is_some_and(|other| {
                    other.0 == group && i128::from(other.1) - i128::from(offset) == i128::from(a) * linear.bound
                })
            };
            a == -b && of_x.iter().any(meets)
        };
        for (_, constraint) in &mut self.constraints {
            let Constraint::Linear(linear) = constraint else { continue };
            if linear.terms.len() != 2 || memberships.is_empty() {
                continue;
            }
            if linear.implications().any(|half| cannot_be_tight(&half)) {
                let sharpened =
                    |half: Linear| Linear { bound: half.bound - i128::from(cannot_be_tight(&half)), ..half };
                self.pending.extend(linear.implications().map(sharpened).map(Constraint::Linear));
                *constraint = REMOVED;
            }
        }
        self.sweep();
    }
}
