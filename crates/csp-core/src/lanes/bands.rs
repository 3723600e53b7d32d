//! Finds exactly-one groups that overlap in a regular way, so that they can prune each other.
//!
//! A *band* is a set of literals that two families of groups, its rows and its columns, each partition. A row and a
//! column share a *part*. When a row has one part left, the rest of that part's column is false, and the other way
//! round. In Sudoku, three rows and three boxes form a band for each digit, and the rule is called locked candidates.

use super::problem::{Literal, Problem};
use super::program::MAX_BAND_SIDE;

/// Groups, as many of each.
pub struct Band {
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
    /// The size of the largest part.
    pub part: usize,
    /// Earlier bands have the same columns and leave a true literal alone in its column. The rule for parts then clears
    /// its row, so this band need not look for true literals.
    pub follows: bool,
}

/// The literals that two groups share.
pub fn shared(problem: &Problem, row: usize, column: usize) -> impl Iterator<Item = Literal> {
    problem.groups[row]
        .iter()
        .copied()
        .filter(move |&literal| problem.groups_of[literal as usize].contains(&(column as u32)))
}

/// The bands among the groups that are not homes. No group is a row twice.
pub fn find(problem: &Problem, is_home: &[bool]) -> Vec<Band> {
    // Rows of one band overlap the same groups in more than one literal.
    let mut by_partners: Vec<(Vec<usize>, usize)> = Vec::new();
    let mut met = Vec::new();
    for group in (0..problem.exact).filter(|&group| !is_home[group]) {
        met.clear();
        for &literal in &problem.groups[group] {
            met.extend(problem.exact_groups_of(literal).filter(|&other| other != group && !is_home[other]));
        }
        met.sort_unstable();
        let partners: Vec<_> = met.chunk_by(usize::eq).filter(|run| run.len() > 1).map(|run| run[0]).collect();
        if (2..=MAX_BAND_SIDE).contains(&partners.len()) {
            by_partners.push((partners, group));
        }
    }
    by_partners.sort_unstable();
    let mut is_row = vec![false; problem.exact];
    let mut bands = Vec::new();
    for class in by_partners.chunk_by(|a, b| a.0 == b.0) {
        let (rows, columns): (Vec<_>, _) = (class.iter().map(|member| member.1).collect(), &class[0].0);
        if rows.len() != columns.len()
            || columns.iter().any(|&column| is_row[column])
            || !partition_alike(problem, &rows, columns)
        {
            continue;
        }
        rows.iter().for_each(|&row| is_row[row] = true);
        let parts =
            rows.iter().flat_map(|&row| columns.iter().map(move |&column| shared(problem, row, column).count()));
        bands.push(Band { part: parts.max().unwrap_or(0), rows, columns: columns.clone(), follows: false });
    }
    leaders_first(bands, problem.exact)
}

/// Picks bands with no column in common to lead, and lets those follow whose columns are all among theirs.
fn leaders_first(bands: Vec<Band>, groups: usize) -> Vec<Band> {
    let mut is_led = vec![false; groups];
    let (mut ordered, mut others): (Vec<_>, Vec<_>) = bands.into_iter().partition(|band| {
        let leads = band.columns.iter().all(|&column| !is_led[column]);
        band.columns.iter().for_each(|&column| is_led[column] |= leads);
        leads
    });
    others.iter_mut().for_each(|band| band.follows = band.columns.iter().all(|&column| is_led[column]));
    ordered.append(&mut others);
    ordered
}

/// Whether each literal of these groups is in exactly one row and one column.
fn partition_alike(problem: &Problem, rows: &[usize], columns: &[usize]) -> bool {
    let once = |literal, family: &[usize]| {
        problem.exact_groups_of(literal).filter(|group| family.contains(group)).count() == 1
    };
    let mut literals = rows.iter().chain(columns).flat_map(|&group| &problem.groups[group]);
    literals.all(|&literal| once(literal, rows) && once(literal, columns))
}
