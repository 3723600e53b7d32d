//! Random small programs against brute force. `CSP_PROGRAMS` sets how many.

use std::collections::BTreeSet;

use csp_flatzinc::Options;
use fastrand::Rng;

use crate::meanings::{LOGICAL, Meaning, OTHERS};
use crate::{all_solutions, is_complete, run, solutions};

#[derive(Clone, Copy)]
enum Term {
    Var(usize),
    Constant(i64),
}

impl Term {
    fn value(self, assignment: &[i64]) -> i64 {
        match self {
            Self::Var(var) => assignment[var],
            Self::Constant(value) => value,
        }
    }
}

/// A program as it grows, and the assignments that still satisfy it.
struct Draft {
    rng: Rng,
    /// The integers come first, and then the Booleans.
    integers: usize,
    variables: usize,
    printed: Vec<usize>,
    declarations: String,
    constraints: Vec<String>,
    assignments: Vec<Vec<i64>>,
}

impl Draft {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let integers = rng.usize(1..=5);
        let variables = integers + rng.usize(1..=7 - integers);
        let printed = (0..variables).filter(|_| rng.u8(..3) == 0 || seed.is_multiple_of(4)).collect();
        let (declarations, constraints) = Default::default();
        let mut draft =
            Self { rng, integers, variables, printed, declarations, constraints, assignments: vec![vec![]] };
        (0..variables).for_each(|var| draft.declare(var));
        draft
    }

    fn declare(&mut self, var: usize) {
        let (min, len) = if var < self.integers { (self.rng.i64(-3..=2), self.rng.i64(1..=5)) } else { (0, 2) };
        let values: Vec<i64> = match self.rng.u8(..6) {
            0 if var < self.integers => vec![0, 1],
            1 if var < self.integers => (0..len).map(|step| min + 2 * step).collect(),
            _ => (min..min + len).collect(),
        };
        let kind = match self.rng.u8(..6) {
            _ if var >= self.integers => "bool".to_owned(),
            0 => {
                self.constraints.push(format!("constraint set_in(x{var}, {});\n", set(&values)));
                "int".to_owned()
            }
            _ => set(&values),
        };
        let mark = if self.printed.contains(&var) { " :: output_var" } else { "" };
        self.declarations += &format!("var {kind}: x{var}{mark};\n");
        let extend = |start: &Vec<i64>| values.iter().map(|&value| [&start[..], &[value]].concat()).collect::<Vec<_>>();
        self.assignments = self.assignments.iter().flat_map(extend).collect();
    }

    fn term(&mut self, letter: u8) -> Term {
        match (letter.to_ascii_lowercase(), self.rng.u8(..8)) {
            (b'b', 0) => Term::Constant(self.rng.i64(0..=1)),
            (b'b', _) => Term::Var(self.rng.usize(self.integers..self.variables)),
            (b'v', 2..) => Term::Var(self.rng.usize(..self.integers)),
            (b'i', 0) => Term::Constant(self.rng.i64(-12..=12)),
            (b'i', 1..4) => Term::Constant(self.rng.i64(0..=1) * 2 - 1),
            _ => Term::Constant(self.rng.i64(-3..=4)),
        }
    }

    fn arguments(&mut self, signature: &str) -> Vec<(u8, Vec<Term>)> {
        let (mut arguments, mut len) = (Vec::new(), 0);
        for (place, letter) in signature.bytes().enumerate().filter(|&(_, letter)| letter != b'=') {
            if !signature[place + 1..].starts_with('=') {
                len = if letter.is_ascii_uppercase() || letter == b's' { self.rng.usize(..=4) } else { 1 };
            }
            arguments.push((letter, (0..len).map(|_| self.term(letter)).collect()));
        }
        arguments
    }

    /// Adds a constraint, though seldom one that leaves no solution.
    fn constrain(&mut self, (name, signature, holds): Meaning, suffix: &str) {
        let arguments = self.arguments(&format!("{signature}{}", if suffix.is_empty() { "" } else { "b" }));
        let is_met = |assignment: &&Vec<i64>| {
            let value = |term: &Term| term.value(assignment);
            let values: Vec<Vec<i64>> = arguments.iter().map(|(_, terms)| terms.iter().map(value).collect()).collect();
            match suffix {
                "_reif" => holds(&values) == (values[values.len() - 1] == [1]),
                "_imp" => holds(&values) || values[values.len() - 1] == [0],
                _ => holds(&values),
            }
        };
        let left: Vec<Vec<i64>> = self.assignments.iter().filter(is_met).cloned().collect();
        if left.len() * 8 > self.assignments.len() || self.rng.u8(..12) == 0 {
            let arguments: Vec<String> = arguments.iter().map(|(letter, terms)| written(*letter, terms)).collect();
            let mark = if self.rng.u8(..5) == 0 { " :: domain" } else { "" };
            self.constraints.push(format!("constraint {name}{suffix}({}){mark};\n", arguments.join(", ")));
            self.assignments = left;
        }
    }

    /// Adds `array[x, y] = constant` as MiniZinc writes it, with a variable for the place that nothing else uses.
    fn constrain_matrix(&mut self, name: &str) {
        let [x, y] = [(); 2].map(|()| self.rng.usize(..self.integers));
        let (width, shift, wanted) = (self.rng.i64(-2..=3), self.rng.i64(1..=6), self.rng.i64(0..=1));
        let items: Vec<Term> = (0..9).map(|_| self.term(b'v')).collect();
        self.declarations += &format!("var int: {name};\n");
        self.constraints.extend([
            format!("constraint int_lin_eq([{width},1,-1], [x{x},x{y},{name}], {}) :: domain;\n", -shift),
            format!("constraint array_var_int_element({name}, {}, {wanted});\n", written(b'V', &items)),
        ]);
        self.assignments.retain(|values| {
            let item = items.get((width * values[x] + values[y] + shift - 1) as usize);
            item.is_some_and(|item| item.value(values) == wanted)
        });
    }

    fn search(&mut self) -> String {
        const PICKS: &str = "input_order first_fail anti_first_fail smallest largest occurrence most_constrained \
            max_regret dom_w_deg impact";
        const BRANCHES: &str = "indomain indomain_min indomain_max indomain_middle indomain_median indomain_random \
            indomain_split indomain_reverse_split indomain_split_random indomain_interval outdomain_min outdomain_max \
            outdomain_median outdomain_random";
        const RESTARTS: &str =
            "restart_none restart_luby(1) restart_constant(1) restart_linear(1) restart_geometric(1.5,1)";
        let [pick, branch, restart] =
            [PICKS, BRANCHES, RESTARTS].map(|list| self.rng.choice(list.split(' ').collect::<Vec<_>>()).unwrap());
        let lists = self.arguments("VB");
        let [integers, booleans] = [0, 1].map(|list| written(lists[list].0, &lists[list].1));
        let rest = format!("{pick}, {branch}, complete");
        format!(":: seq_search([int_search({integers}, {rest}), bool_search({booleans}, {rest})]) :: {restart}")
    }
}

fn set(values: &[i64]) -> String {
    written(b's', &values.iter().map(|&value| Term::Constant(value)).collect::<Vec<_>>())
}

fn written(letter: u8, terms: &[Term]) -> String {
    let text = |term: &Term| match *term {
        Term::Var(var) => format!("x{var}"),
        Term::Constant(value) if letter.eq_ignore_ascii_case(&b'b') => (value == 1).to_string(),
        Term::Constant(value) => value.to_string(),
    };
    let list = terms.iter().map(text).collect::<Vec<_>>().join(",");
    match letter {
        b's' => format!("{{{list}}}"),
        b'A'..=b'Z' => format!("[{list}]"),
        _ => list,
    }
}

fn check(seed: u64) {
    let mut draft = Draft::new(seed);
    // A few kinds of constraint in each program make it likely that they meet, as duplicates or in cliques.
    let kind = |rng: &mut Rng| match rng.u8(..3) {
        0 => (*rng.choice(OTHERS).unwrap(), ""),
        _ => (*rng.choice(LOGICAL).unwrap(), rng.choice(["", "_reif", "_imp"]).unwrap()),
    };
    let kinds: Vec<_> = (0..draft.rng.usize(1..=6)).map(|_| kind(&mut draft.rng)).collect();
    match draft.rng.u8(..8) {
        0 => draft.constrain_matrix("place"),
        1 => draft.constrain(OTHERS[OTHERS.len() - 1], ""),
        _ => {}
    }
    for _ in 0..draft.rng.usize(1..=14) {
        let &(meaning, suffix) = draft.rng.choice(&kinds).unwrap();
        draft.constrain(meaning, suffix);
    }
    draft.rng.shuffle(&mut draft.constraints);
    let search = if draft.rng.bool() { draft.search() } else { String::new() };
    let body = format!("{}{}solve {search}", draft.declarations, draft.constraints.concat());
    let project = |assignment: &Vec<i64>| draft.printed.iter().map(|&var| assignment[var]).collect::<Vec<_>>();
    let options = Options { free_search: draft.rng.bool(), seed, ..all_solutions() };

    let text = format!("{body} satisfy;");
    let out = run(&text, &options);
    let (mut found, expected) = (solutions(&out), draft.assignments.iter().map(project).collect::<BTreeSet<_>>());
    found.sort();
    assert!(is_complete(&out) && found.iter().eq(&expected), "seed {seed}: expected {expected:?} of\n{text}\n{out}");

    let out = run(&text, &Options { all_solutions: false, ..options.clone() });
    let is_right = solutions(&out).first().map_or(expected.is_empty(), |first| expected.contains(first));
    assert!(is_right, "seed {seed}: expected one of {expected:?} of\n{text}\n{out}");

    let (objective, sign) = (draft.rng.usize(..draft.integers), draft.rng.i64(0..=1) * 2 - 1);
    let text = format!("{body} {} x{objective};", if sign == 1 { "minimize" } else { "maximize" });
    let best = draft.assignments.iter().map(|assignment| sign * assignment[objective]).min();
    let optima = draft.assignments.iter().filter(|assignment| Some(sign * assignment[objective]) == best);
    let (optima, out) = (optima.map(project).collect::<BTreeSet<_>>(), run(&text, &options));
    let is_right = solutions(&out).last().map_or(optima.is_empty(), |last| optima.contains(last));
    assert!(is_complete(&out) && is_right, "seed {seed}: expected one of {optima:?} of\n{text}\n{out}");
}

#[test]
fn random_programs_agree_with_brute_force() {
    (0..std::env::var("CSP_PROGRAMS").map_or(4000, |count| count.parse().unwrap())).for_each(check);
}
