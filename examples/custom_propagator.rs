//! A constraint of one's own, checked by the harness and then used: `cargo run --example custom_propagator`

use csp_core::prelude::*;
use csp_core::testing::Harness;

/// Two queens, given by their columns, do not attack each other from `rows` rows apart.
#[derive(Clone)]
struct NoAttack {
    queens: [IntVar; 2],
    rows: i64,
}

impl Propagator for NoAttack {
    fn scope(&self) -> Vec<IntVar> {
        self.queens.to_vec()
    }

    fn holds(&self, values: Assignment) -> bool {
        let columns = (values.value(self.queens[0]) - values.value(self.queens[1])).abs();
        columns != 0 && columns != self.rows
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.queens, Wake::Fixed);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let [a, b] = self.queens;
        for (placed, other) in [(a, b), (b, a)] {
            let Some(column) = cx.value(placed) else { continue };
            for attacked in [column - self.rows, column, column + self.rows] {
                cx.remove(other, attacked, |why| why.add(placed.eq(column)))?;
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Harness::new(|draw| NoAttack { queens: [draw.var(), draw.var()], rows: draw.int(1..=3) }).run()?;
    println!("NoAttack passed the harness");

    let mut model = Model::new();
    let queens = model.int_vars(8, 0..8);
    for (upper, lower) in (0..8).flat_map(|lower| (0..lower).map(move |upper| (upper, lower))) {
        model.post(NoAttack { queens: [queens[upper], queens[lower]], rows: (lower - upper) as i64 });
    }
    if let Count::Exact(count) = model.solver().count()? {
        println!("8 queens can be placed in {count} ways");
    }
    Ok(())
}
