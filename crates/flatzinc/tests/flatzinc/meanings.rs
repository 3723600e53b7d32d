//! What each predicate means, written apart from the solver. A single argument is a list of one, and so is a set.

/// A predicate's name, the types of its arguments as in the solver's own table, and its meaning.
pub type Meaning = (&'static str, &'static str, fn(&[Vec<i64>]) -> bool);

fn dot(a: &[Vec<i64>]) -> i64 {
    a[0].iter().zip(&a[1]).map(|(weight, value)| weight * value).sum()
}

fn picks(a: &[Vec<i64>]) -> bool {
    usize::try_from(a[0][0] - 1).is_ok_and(|index| a[1].get(index) == Some(&a[2][0]))
}

fn power(a: &[Vec<i64>]) -> bool {
    let magnitude = a[0][0].saturating_pow(a[1][0].unsigned_abs() as u32);
    Some(a[2][0]) == if a[1][0] < 0 { 1_i64.checked_div(magnitude) } else { Some(magnitude) }
}

/// Those that also come as `_reif` and `_imp`.
pub const LOGICAL: &[Meaning] = &[
    ("int_eq", "vv", |a| a[0] == a[1]),
    ("int_ne", "vv", |a| a[0] != a[1]),
    ("int_le", "vv", |a| a[0] <= a[1]),
    ("int_lt", "vv", |a| a[0] < a[1]),
    ("bool_eq", "bb", |a| a[0] == a[1]),
    ("bool_not", "bb", |a| a[0] != a[1]),
    ("bool_xor", "bb", |a| a[0] != a[1]),
    ("bool_le", "bb", |a| a[0] <= a[1]),
    ("bool_lt", "bb", |a| a[0] < a[1]),
    ("int_lin_eq", "IV=i", |a| dot(a) == a[2][0]),
    ("int_lin_ne", "IV=i", |a| dot(a) != a[2][0]),
    ("int_lin_le", "IV=i", |a| dot(a) <= a[2][0]),
    ("bool_lin_eq", "IB=v", |a| dot(a) == a[2][0]),
    ("bool_lin_le", "IB=i", |a| dot(a) <= a[2][0]),
    ("bool_clause", "BB", |a| a[0].contains(&1) || a[1].contains(&0)),
    ("array_bool_or", "B", |a| a[0].contains(&1)),
    ("array_bool_and", "B", |a| !a[0].contains(&0)),
    ("set_in", "vs", |a| a[1].contains(&a[0][0])),
];

pub const OTHERS: &[Meaning] = &[
    ("bool_xor", "bbb", |a| a[0][0] ^ a[1][0] == a[2][0]),
    ("bool_or", "bbb", |a| a[0][0] | a[1][0] == a[2][0]),
    ("bool_and", "bbb", |a| a[0][0] & a[1][0] == a[2][0]),
    ("array_bool_or", "Bb", |a| a[0].contains(&1) == (a[1][0] == 1)),
    ("array_bool_and", "Bb", |a| a[0].contains(&0) == (a[1][0] == 0)),
    ("array_bool_xor", "B", |a| a[0].iter().sum::<i64>() % 2 == 1),
    ("bool2int", "bv", |a| a[0] == a[1]),
    ("int_plus", "vvv", |a| a[0][0] + a[1][0] == a[2][0]),
    ("int_times", "vvv", |a| a[0][0] * a[1][0] == a[2][0]),
    ("int_div", "vvv", |a| a[0][0].checked_div(a[1][0]) == Some(a[2][0])),
    ("int_mod", "vvv", |a| a[0][0].checked_rem(a[1][0]) == Some(a[2][0])),
    ("int_pow", "vvv", power),
    ("int_pow_fixed", "viv", power),
    ("int_abs", "vv", |a| a[0][0].abs() == a[1][0]),
    ("int_max", "vvv", |a| a[0][0].max(a[1][0]) == a[2][0]),
    ("int_min", "vvv", |a| a[0][0].min(a[1][0]) == a[2][0]),
    ("array_int_maximum", "vV", |a| a[1].iter().max() == a[0].first()),
    ("array_int_minimum", "vV", |a| a[1].iter().min() == a[0].first()),
    ("array_int_element", "vIv", picks),
    ("array_var_int_element", "vVv", picks),
    ("array_var_bool_element", "vBb", picks),
    ("fzn_all_different_int", "V", |a| (0..a[0].len()).all(|i| !a[0][..i].contains(&a[0][i]))),
];
