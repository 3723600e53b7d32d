//! FlatZinc's integer and Boolean builtins, in the simplifier's terms. A Boolean is an integer over `0..=1`.

use csp_core::Relation::{self, AtMost, Equal, NotEqual};

use super::{Arguments, Control, Meaning, Predicate, simple};
use crate::simplify::{Constraint, Operation, Problem, View};

/// Lists predicates, first those that stand for three: themselves, `_reif` and `_imp`.
macro_rules! predicates {
    ($($name:literal $signature:literal $state:expr,)* ; $($others:expr,)*) => {
        &[$(
            Predicate { name: $name, signature: $signature, meaning: Meaning::Logical($state) },
            Predicate { name: concat!($name, "_reif"), signature: concat!($signature, "b"), meaning: Meaning::Logical($state) },
            Predicate { name: concat!($name, "_imp"), signature: concat!($signature, "b"), meaning: Meaning::Logical($state) },
        )* $($others,)*]
    };
}

pub(super) static BUILTINS: &[Predicate] = predicates![
    "int_eq" "vv" |p, a, control| compare(p, a, Equal, 0, control),
    "int_ne" "vv" |p, a, control| compare(p, a, NotEqual, 0, control),
    "int_le" "vv" |p, a, control| compare(p, a, AtMost, 0, control),
    "int_lt" "vv" |p, a, control| compare(p, a, AtMost, -1, control),
    "bool_eq" "bb" |p, a, control| compare(p, a, Equal, 0, control),
    "bool_ne" "bb" |p, a, control| compare(p, a, NotEqual, 0, control),
    "bool_not" "bb" |p, a, control| compare(p, a, NotEqual, 0, control),
    "bool_xor" "bb" |p, a, control| compare(p, a, NotEqual, 0, control),
    "bool_le" "bb" |p, a, control| compare(p, a, AtMost, 0, control),
    "bool_lt" "bb" |p, a, control| compare(p, a, AtMost, -1, control),
    "int_lin_eq" "IV=i" |p, a, control| weigh(p, a, Equal, control),
    "int_lin_ne" "IV=i" |p, a, control| weigh(p, a, NotEqual, control),
    "int_lin_le" "IV=i" |p, a, control| weigh(p, a, AtMost, control),
    "bool_lin_eq" "IB=v" |p, a, control| weigh(p, a, Equal, control),
    "bool_lin_ne" "IB=v" |p, a, control| weigh(p, a, NotEqual, control),
    "bool_lin_le" "IB=v" |p, a, control| weigh(p, a, AtMost, control),
    "bool_clause" "BB" |p, a, control| p.any(a.literals(0).chain(a.literals(1).map(|l| !l)), control),
    "array_bool_or" "B" |p, a, control| p.any(a.literals(0), control),
    "array_bool_and" "B" |p, a, control| p.all(a.literals(0), control),
    "bool_or" "bb" |p, a, control| p.any([a.literal(0), a.literal(1)], control),
    "bool_and" "bb" |p, a, control| p.all([a.literal(0), a.literal(1)], control),
    "set_in" "vs" |p, a, control| p.within(a.view(0), a.set(1), control),
    ;
    simple("bool_xor", "bbb", |p, a| compare(p, a, NotEqual, 0, Control::exactly_if(a.literal(2)))),
    simple("bool_or", "bbb", |p, a| p.any([a.literal(0), a.literal(1)], Control::exactly_if(a.literal(2)))),
    simple("bool_and", "bbb", |p, a| p.all([a.literal(0), a.literal(1)], Control::exactly_if(a.literal(2)))),
    simple("array_bool_or", "Bb", |p, a| p.any(a.literals(0), Control::exactly_if(a.literal(1)))),
    simple("array_bool_and", "Bb", |p, a| p.all(a.literals(0), Control::exactly_if(a.literal(1)))),
    simple("bool2int", "bv", |p, a| p.equal(a.view(0), a.view(1))),
    simple("int_plus", "vvv", |p, a| {
        p.linear([(1, a.view(0)), (1, a.view(1)), (-1, a.view(2))], Equal, 0, Control::ALWAYS);
    }),
    simple("int_times", "vvv", |p, a| binary(p, a, Operation::Product)),
    simple("int_div", "vvv", |p, a| binary(p, a, Operation::Quotient)),
    simple("int_mod", "vvv", |p, a| binary(p, a, Operation::Remainder)),
    simple("int_pow", "vvv", |p, a| binary(p, a, Operation::Power)),
    simple("int_pow_fixed", "viv", |p, a| binary(p, a, Operation::Power)),
    simple("int_abs", "vv", |p, a| p.function(Operation::Abs, [a.view(0)], a.view(1))),
    simple("int_max", "vvv", |p, a| binary(p, a, Operation::Maximum)),
    simple("int_min", "vvv", |p, a| p.function(Operation::Maximum, [-a.view(0), -a.view(1)], -a.view(2))),
    simple("array_int_maximum", "vV", |p, a| p.function(Operation::Maximum, a.views(1), a.view(0))),
    simple("array_int_minimum", "vV", |p, a| p.function(Operation::Maximum, a.views(1).map(|x| -x), -a.view(0))),
    simple("array_int_element", "vVv", element),
    simple("array_bool_element", "vBb", element),
    simple("array_var_int_element", "vVv", element),
    simple("array_var_bool_element", "vBb", element),
    simple("fzn_all_different_int", "V", |p, a| p.add(Constraint::AllDifferent(a.views(0).collect()))),
];

/// The first argument less the second stands in `relation` to `bound`.
fn compare(problem: &mut Problem, a: Arguments, relation: Relation, bound: i128, control: Control) {
    problem.linear([(1, a.view(0)), (-1, a.view(1))], relation, bound, control);
}

fn weigh(problem: &mut Problem, a: Arguments, relation: Relation, control: Control) {
    let terms = a.ints(0).zip(a.views(1)).chain([(-1, a.view(2))]);
    problem.weighted_sum(terms, relation, 0, control, a.call.wants_holes);
}

fn binary(problem: &mut Problem, a: Arguments, operation: Operation) {
    problem.function(operation, [a.view(0), a.view(1)], a.view(2));
}

fn element(problem: &mut Problem, a: Arguments) {
    let index = View { offset: a.view(0).offset - 1, ..a.view(0) };
    if a.views(1).all(View::is_constant) {
        problem.function(Operation::Lookup(a.span(1)), [index], a.view(2));
    } else {
        problem.function(Operation::Element, std::iter::once(index).chain(a.views(1)), a.view(2));
    }
}
