//! A linear `≠`: domain consistent, in linear time.

use crate::model::{Assignment, Atom, IntVar, Linear};
use crate::propagator::{Conflict, Context, Propagator, Setup, Wake, Why};

#[derive(Clone)]
pub(crate) struct LinearNotEqual(pub Linear);

impl Propagator for LinearNotEqual {
    fn scope(&self) -> Vec<IntVar> {
        self.0.terms.iter().map(|&(_, x)| x).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.0.holds(values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Fixed);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let (mut rest, mut open) = (self.0.bound, None);
        for &(a, x) in &self.0.terms {
            match cx.value(x) {
                Some(value) => rest -= i128::from(a) * i128::from(value),
                None if open.replace((i128::from(a), x)).is_some() => return Ok(()),
                None => {}
            }
        }
        let consequence = match open {
            Some((a, x)) if rest % a == 0 => i64::try_from(rest / a).map_or(Atom::TRUE, |value| x.ne(value)),
            Some(_) => Atom::TRUE,
            None => (rest != 0).into(),
        };
        cx.set(consequence, |why| why.later(0))
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        if self.0.terms.iter().all(|&(_, x)| cx.is_fixed(x)) { self.propagate(cx) } else { Ok(()) }
    }

    fn explain(&self, _: Atom, _: u32, why: &mut Why) {
        why.always();
        for &(_, x) in &self.0.terms {
            why.value(x).into_iter().for_each(|value| why.add(x.eq(value)));
        }
    }
}
