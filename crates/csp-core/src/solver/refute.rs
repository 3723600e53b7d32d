//! Short proofs, for explanations.

use super::{Solver, ready};
use crate::model::{Atom, ModelError};

impl Solver<'_> {
    /// Up to `most` of the `suspects` that propagation refutes under the assumptions, with no search. Each comes as
    /// its position and the assumptions that the proof used. Those that propagation rules out soonest come first.
    ///
    /// If a limit cuts the call short, they are those found by then.
    ///
    /// ```
    /// # use csp_core::prelude::*;
    /// let mut model = Model::new();
    /// let [x, y, z] = [(); 3].map(|()| model.int_var(1..=9));
    /// model.post(x.lt(y));
    /// let refuted = model.solver().assume([z.eq(2), y.eq(5)]).refute(&[x.eq(1), x.eq(7)], 10)?;
    /// assert_eq!(refuted, [(1, vec![y.eq(5)])]);
    /// # Ok::<(), ModelError>(())
    /// ```
    pub fn refute(&mut self, suspects: &[Atom], most: usize) -> Result<Vec<(usize, Vec<Atom>)>, ModelError> {
        let (alarm, brief) = (self.start()?, &self.brief);
        suspects.iter().try_for_each(|atom| brief.model.check(atom.var()))?;
        Ok(ready(&mut self.engine, brief).refute(&brief.assumptions, suspects, most, &alarm))
    }
}
