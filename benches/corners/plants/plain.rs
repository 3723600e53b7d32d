//! The kinds without a grid of clues.

use fastrand::Rng;

use super::{Plant, joined, minizinc};

struct Queens(usize);

pub fn queens(side: usize, _: bool, _: &mut Rng) -> Box<dyn Plant> {
    Box::new(Queens(side))
}

impl Plant for Queens {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn minizinc(&self) -> String {
        let lines = ["", "+ i", "- i"].map(|slope| format!("all_different(i in index_set(x))(x[i] {slope})"));
        minizinc(self.0, &format!("1..{}", self.0), lines, "satisfy")
    }
}

/// A FlatZinc model: a row of digits, with the sums of some neighbours.
pub struct Chain {
    digits: Vec<i64>,
    sums: Vec<Option<i64>>,
    givens: Vec<usize>,
}

impl Chain {
    pub fn plant(length: usize, is_sparse: bool, random: &mut Rng) -> Box<dyn Plant> {
        let digits: Vec<i64> = (0..length).map(|_| random.i64(0..10)).collect();
        let one_gap_in = if is_sparse { 2 } else { 40 };
        let sums = digits.windows(2).map(|pair| (random.u8(..one_gap_in) > 0).then(|| pair[0] + pair[1])).collect();
        Box::new(Self { digits, sums, givens: Vec::new() })
    }
}

impl Plant for Chain {
    fn text(&self) -> String {
        let digits = (0..self.digits.len()).map(|i| format!("var 0..9: x{i} :: output_var;"));
        let sum = |(i, sum): (usize, &Option<i64>)| {
            Some(format!("constraint int_lin_eq([1,1],[x{i},x{}],{});", i + 1, (*sum)?))
        };
        let givens = self.givens.iter().map(|&i| format!("constraint int_eq(x{i},{});", self.digits[i]));
        joined(digits.chain(self.sums.iter().enumerate().filter_map(sum)).chain(givens), "\n") + "\nsolve satisfy;\n"
    }

    fn minizinc(&self) -> String {
        String::new()
    }

    fn pin(&mut self, rival: &[i64], _: &mut Rng) -> bool {
        let differing = (0..rival.len()).find(|&i| rival[i] != self.digits[i]);
        self.givens.extend(differing);
        differing.is_some()
    }

    fn damage(&mut self, _: &mut Rng) {
        self.sums[self.digits.len() / 2] = Some(18);
    }
}
