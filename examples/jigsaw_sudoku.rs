//! Sudoku with irregular regions in place of boxes.

use csp_core::prelude::*;

const REGIONS: &str = "AAABBBBCC AAABBBCCC ADAABBCCC DDDEEEEFC DDEEEFFFF DDDEEFFFF GGGHHHIII GGGHHHHII GGGHHIIII";
const GIVENS: &str = "...2..... ..3...... ..6..7... .4.5..... 9........ ..7..1... .3..769.. 76....34. ..9.....2";

fn main() -> Result<(), ModelError> {
    let mut model = Model::new();
    let cells = model.grid(9, 9, 1..=9);
    let marked = |marks: &'static str| cells.cells().iter().copied().zip(marks.split(' ').flat_map(str::chars));
    let regions =
        ('A'..='I').map(|name| marked(REGIONS).filter(|&(_, mark)| mark == name).map(|(cell, _)| cell).collect());
    for house in cells.rows().chain(cells.columns()).chain(regions) {
        model.post(all_different(house));
    }

    let givens = marked(GIVENS).filter_map(|(cell, mark)| Some(cell.eq(i64::from(mark.to_digit(10)?))));
    match model.solver().assume(givens).verdict()? {
        Verdict::Unique(solution) => println!("{}\n\nunique", solution.grid(&cells)),
        other => println!("{other:?}"),
    }
    Ok(())
}
