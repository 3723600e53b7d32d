//! Misuse gives a typed error or a right answer.

use csp_core::MAX_VALUE;
use csp_core::prelude::*;

fn error_of(build: impl FnOnce(&mut Model, IntVar)) -> ModelError {
    let mut model = Model::new();
    let x = model.int_var(0..=9);
    build(&mut model, x);
    model.solver().first().unwrap_err()
}

#[test]
fn a_variable_of_another_model_is_refused() {
    let stranger = Model::new().int_var(0..=9);
    assert_eq!(error_of(|model, x| model.post(x.lt(stranger))), ModelError::ForeignVariable);
    assert_eq!(error_of(|model, x| model.post(x.eq(stranger))), ModelError::ForeignVariable);
    assert_eq!(error_of(|model, x| model.post(all_different([x, stranger]))), ModelError::ForeignVariable);
    assert_eq!(error_of(|model, x| model.post(x.ge(0) | stranger.eq(1))), ModelError::ForeignVariable);
    assert_eq!(error_of(|model, _| model.answer([stranger])), ModelError::ForeignVariable);
    assert_eq!(error_of(|model, _| model.minimise(stranger)), ModelError::ForeignVariable);
    assert_eq!(Model::new().solver().assume([stranger.eq(1)]).count(), Err(ModelError::ForeignVariable));
}

#[test]
fn bad_domains_and_overflows_are_refused() {
    assert_eq!(error_of(|model, _| _ = model.int_var(3..3)), ModelError::EmptyDomain { index: 2 });
    assert_eq!(error_of(|model, _| _ = model.int_var(0..=i64::MAX)), ModelError::Overflow);
    assert_eq!(error_of(|model, x| model.post((x + i64::MAX + 1 - 5).eq(3))), ModelError::Overflow);
    assert_eq!(error_of(|model, x| model.post((x * i64::MAX * 2).eq(3))), ModelError::Overflow);
    assert_eq!(error_of(|model, x| model.minimise(x * MAX_VALUE)), ModelError::Overflow);
}

#[test]
fn sums_past_64_bits_are_right() {
    let mut model = Model::new();
    let vars = model.int_vars(4, [-MAX_VALUE, 0, MAX_VALUE]);
    model.post((sum(&vars) * 1000 + vars[0]).ge(Expr::from(MAX_VALUE) * 3001));
    for level in [Propagation::Check, Propagation::Full, Propagation::Learn] {
        assert_eq!(model.solver().propagation(level).count(), Ok(Count::Exact(4)));
    }
}

#[test]
fn long_chains_are_flat_and_deep_nesting_is_refused() {
    let mut model = Model::new();
    let x = model.int_var(0..=100_000);
    model.post((1..100_000).fold(Constraint::from(true), |all, k| all & x.ge(k)));
    assert_eq!(model.solver().count(), Ok(Count::Exact(2)));
    let deep = |model: &mut Model, x: IntVar| {
        model.post((0..100_000).fold(Constraint::from(true), |c, k| (c & x.ne(k)) | x.eq(k)))
    };
    assert!(matches!(error_of(deep), ModelError::TooDeep { .. }));
}

#[test]
fn solutions_are_indexed_by_variables_views_and_atoms() {
    let mut model = Model::new();
    let x = model.named_var("x", [4, 7]);
    model.post(x.gt(5));
    let solution = model.solver().first().unwrap().solution().unwrap();
    assert_eq!((solution[x], solution[10 - x], solution[x.eq(7)], model.name(x + 1)), (7, 3, true, Some("x")));
}

#[test]
fn helper_variables_do_not_inflate_a_count() {
    let mut model = Model::new();
    let (x, helper) = (model.int_var(1..=3), model.int_var(0..=1000));
    model.post(x.le(helper));
    model.answer([x]);
    assert_eq!(model.solver().count(), Ok(Count::Exact(3)));
}

#[test]
fn booleans_can_be_the_answer() {
    let mut model = Model::new();
    let (shown, hidden) = (model.bool_vars(2), model.bool_vars(3));
    model.post(any(shown.iter().chain(&hidden)));
    model.answer(&shown);
    assert_eq!(model.solver().count(), Ok(Count::Exact(4)));
}

/// A sum this long keeps its slack between runs.
#[test]
fn a_very_long_sum_is_counted_exactly() {
    let mut model = Model::new();
    let (wide, narrow) = (model.int_vars(2, 0..=100), model.int_vars(298, 0..=2));
    model.post((sum(&narrow) + 50 * sum(wide.iter().map(|&x| 100 - x))).le(2) & narrow[0].ne(narrow[1] + 1));
    // No unit, one, two apart or two together; less those with the first one above the second.
    let expected = 1 + 298 + 298 * 297 / 2 + 298 - (1 + 296);
    for level in [Propagation::Full, Propagation::Learn] {
        assert_eq!(model.solver().var_order(var::input_order()).propagation(level).count(), Ok(Count::Exact(expected)));
    }
}
