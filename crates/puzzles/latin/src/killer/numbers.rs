//! Cells that differ and have a total, stated as a choice among the sets of numbers that make it.

use csp_kit::prelude::*;

/// With more sets than this to choose from, a plain sum serves better. A 9x9 grid has at most 12.
const MAX_SETS: usize = 128;

/// Says that `holds[i]` is true exactly where one of `cells` is `i + 1`, and that no two of them are.
pub(super) fn tie(cells: &[IntVar], holds: &[Atom]) -> Constraint {
    all(holds.iter().zip(1..).map(|(&held, number)| exactly_one(cells.iter().map(|&x| x.eq(number)).chain([!held]))))
}

/// The constraint on numbers up to `size`, and where there are few enough sets, an atom for each number it may hold.
///
/// With those atoms it is made of groups alone, which the lanes engine can take.
pub(super) fn distinct_sum(
    model: &mut Model,
    cells: &[IntVar],
    total: i64,
    size: usize,
) -> (Constraint, Option<Vec<Atom>>) {
    let mut sets = Vec::new();
    list_sets(0, cells.len() as i64, total, size as i64, &mut sets);
    if sets.len() > MAX_SETS {
        return (all_different(cells) & sum(cells).eq(total), None);
    }
    let chosen = model.bool_vars(sets.len());
    let mut parts = vec![exactly_one(&chosen)];
    let mut held = |number: usize| {
        let side =
            |has| sets.iter().zip(&chosen).filter(move |&(set, _)| set >> number & 1 == has).map(|(_, &set)| set);
        if side(0).next().is_none() || side(1).next().is_none() {
            return Atom::from(side(1).next().is_some());
        }
        let held = model.bool_var();
        parts.extend([exactly_one(side(0).chain([held])), exactly_one(side(1).chain([!held]))]);
        held
    };
    let holds: Vec<Atom> = (1..=size).map(&mut held).collect();
    (all(parts) & tie(cells, &holds), Some(holds))
}

/// Lists the ways to add `count` numbers up to `largest` to the bit set `set` so that they make `total`.
fn list_sets(set: u32, count: i64, total: i64, largest: i64, sets: &mut Vec<u32>) {
    let least = count * (count + 1) / 2;
    if count > largest || total < least || total > count * (largest + 1) - least || sets.len() > MAX_SETS {
        return;
    }
    if count == 0 {
        return sets.push(set);
    }
    list_sets(set | 1 << largest, count - 1, total - largest, largest - 1, sets);
    list_sets(set, count, total, largest - 1, sets);
}
