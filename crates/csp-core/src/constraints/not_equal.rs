//! `x ≠ y`, domain consistent in constant time. The engine has a faster way for one without a condition.

use crate::model::{Assignment, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake};

#[derive(Clone)]
pub(crate) struct NotEqual(pub IntVar, pub IntVar);

impl Propagator for NotEqual {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.0, self.1]
    }

    fn holds(&self, values: Assignment) -> bool {
        values.value(self.0) != values.value(self.1)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each([self.0, self.1], Wake::Fixed);
        setup.priority(Priority::Fast);
        setup.idempotent();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        for (x, y) in [(self.0, self.1), (self.1, self.0)] {
            if let Some(value) = cx.value(x) {
                cx.remove(y, value, |why| why.add(x.eq(value)))?;
            }
        }
        Ok(())
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        match cx.value(self.0).filter(|&value| cx.value(self.1) == Some(value)) {
            Some(value) => cx.fail(|why| why.all([self.0.eq(value), self.1.eq(value)])),
            None => Ok(()),
        }
    }
}
