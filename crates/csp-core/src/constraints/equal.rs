//! The holes of `x = y`; two precedences keep the bounds equal. Together they are domain consistent, in time
//! linear in the words that the span takes, on spans up to a few thousand.

use crate::model::{Assignment, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake};

/// Holes are copied only within a span this short.
const MAX_SPAN: i64 = 1 << 12;

#[derive(Clone)]
pub(crate) struct Equal(pub IntVar, pub IntVar);

impl Propagator for Equal {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.0, self.1]
    }

    fn holds(&self, values: Assignment) -> bool {
        values.value(self.0) == values.value(self.1)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each([self.0, self.1], Wake::Domain);
        setup.priority(Priority::Fast);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        for (x, y) in [(self.0, self.1), (self.1, self.0)] {
            let (min, max) = (cx.min(y), cx.max(y));
            if max - min < MAX_SPAN && cx.size(x) <= cx.max(x).abs_diff(cx.min(x)) {
                for first in (min..=max).step_by(64) {
                    cx.remove_word(y, first, !cx.word(x, first), |value, why| why.add(x.ne(value)))?;
                }
            }
        }
        Ok(())
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        for (x, y) in [(self.0, self.1), (self.1, self.0)] {
            if let Some(value) = cx.value(x).filter(|&value| !cx.contains(y, value)) {
                return cx.fail(|why| why.all([x.eq(value), y.ne(value)]));
            }
        }
        Ok(())
    }
}
