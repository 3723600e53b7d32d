//! `x + y + z = c`, the commonest linear equation: a difference, or the end of a task. Bounds consistent, in constant
//! time. As one propagator that reaches its own fixpoint, it takes half the work of two inequalities.

use crate::engine::Domains;
use crate::model::{Assignment, Atom, IntVar, Linear, Relation, Side};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, Why};

/// Four values this large add up within an `i64`.
const MAX_MAGNITUDE: i64 = 1 << 60;

#[derive(Clone)]
pub(crate) struct TripleSum {
    sides: [Side; 3],
    total: i64,
}

impl TripleSum {
    /// `None` unless `linear` is of this form.
    pub fn new(linear: &Linear, domains: &Domains) -> Option<Self> {
        let (Relation::Equal, &[(1, x), (1, y), (1, z)]) = (linear.relation, &linear.terms[..]) else { return None };
        let total = i64::try_from(linear.bound).ok()?;
        let mut values = [x, y, z].into_iter().flat_map(|x| [domains.min(x), domains.max(x)]).chain([total]);
        values
            .all(|value| value.unsigned_abs() < MAX_MAGNITUDE as u64)
            .then_some(Self { sides: [x.side, y.side, z.side], total })
    }

    /// The equation as it stands, or with both sides negated.
    #[inline(always)]
    fn oriented(&self, is_mirrored: bool) -> ([Side; 3], i64) {
        if is_mirrored { (self.sides.map(Side::opposite), -self.total) } else { (self.sides, self.total) }
    }
}

impl Propagator for TripleSum {
    fn scope(&self) -> Vec<IntVar> {
        self.sides.map(IntVar::plain).to_vec()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.sides.iter().map(|&side| values.value(IntVar::plain(side))).sum::<i64>() == self.total
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Bounds);
        setup.priority(Priority::Fast);
        setup.idempotent();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        loop {
            let (lower, upper) = (self.sides.map(|side| cx.lower(side)), self.sides.map(|side| cx.upper(side)));
            let slacks = [self.total - lower.iter().sum::<i64>(), upper.iter().sum::<i64>() - self.total];
            let widest = (upper[0] - lower[0]).max(upper[1] - lower[1]).max(upper[2] - lower[2]);
            if widest <= slacks[0].min(slacks[1]) {
                return Ok(());
            }
            let is_mirrored = slacks[1] < slacks[0];
            let (sides, slack) = (self.oriented(is_mirrored).0, slacks[usize::from(is_mirrored)]);
            for (index, side) in (0..).zip(sides) {
                let payload = 2 * index + u32::from(is_mirrored);
                cx.set_max(IntVar::plain(side), cx.lower(side) + slack, |why| why.later(payload))?;
            }
        }
    }

    fn explain(&self, atom: Atom, payload: u32, why: &mut Why) {
        let ((sides, total), pruned) = (self.oriented(payload & 1 == 1), payload as usize / 2);
        let [first, second] = [1, 2].map(|step| IntVar::plain(sides[(pruned + step) % 3]));
        // The two others must add up to this much. If the second can at its root bound, it is left out.
        let needed = total - (!atom).value + 1;
        let second_min =
            if why.min(first) + why.root_min(second) >= needed { why.root_min(second) } else { why.min(second) };
        why.all([first.ge(needed - second_min), second.ge(second_min)]);
    }

    fn inequality(&self) -> Option<Linear> {
        let terms = self.scope().into_iter().map(|x| (1, x)).collect();
        Some(Linear { terms, relation: Relation::Equal, bound: self.total.into() })
    }
}
