//! SEND + MORE = MONEY, with a different digit for each letter: `cargo run --example send_more_money`

use csp_core::prelude::*;

fn main() -> Result<(), ModelError> {
    let mut model = Model::new();
    let letters @ [s, e, n, d, m, o, r, y] = [(); 8].map(|()| model.int_var(0..=9));
    let mut number = |digits: &[IntVar]| {
        model.post(digits[0].ne(0));
        model.var_for(digits.iter().fold(Expr::from(0), |number, digit| 10 * number + digit))
    };
    let (send, more, money) = (number(&[s, e, n, d]), number(&[m, o, r, e]), number(&[m, o, n, e, y]));
    model.post(all_different(letters) & (send + more).eq(money));

    for solution in model.solver().solutions()? {
        println!("{} + {} = {}", solution[send], solution[more], solution[money]);
    }
    Ok(())
}
