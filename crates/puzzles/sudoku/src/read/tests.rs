use csp_kit::prelude::*;
use csp_kit::read::{Item, Puzzles, Source};

const A: &str = "4.2..9.1...9.3...787....2.....7...4.1...5...3.6...2.....4....262...8.9...3.1..5.8";
const B: &str = ".........5..1.2..7.3..8..6...6...9..21.....45..8...3...7..4..1.9..6.5..2.........";
/// Finished, as far as a reader can tell.
const FULL: &str = "123456789456789123789123456234567891567891234891234567345678912678912345912345678";

/// Each puzzle with dots for blanks and letters above 9, or the error that stands in its place.
fn read_with(text: impl Into<Vec<u8>>, options: &Options) -> Vec<String> {
    let spell = |given: &u8| char::from_digit((*given).into(), 36).filter(|&c| c != '0').unwrap_or('.');
    Puzzles::new(Source::text(text), crate::KIND.reader(options).unwrap(), 3)
        .flat_map(|item| match item {
            Item::Batch(batch) => batch.instances().map(|it| it.givens.iter().map(spell).collect()).collect(),
            Item::Invalid(error) => vec![error.to_string()],
            Item::Warning(warning) => vec![format!("warning on line {}", warning.line)],
            Item::Waiting => vec![],
        })
        .collect()
}

fn read(text: impl Into<Vec<u8>>) -> Vec<String> {
    read_with(text, &Options::default())
}

/// The rows of a grid, with `between` between cells.
fn rows(grid: &str, between: &str) -> Vec<String> {
    let cells: Vec<String> = grid.chars().map(String::from).collect();
    cells.chunks(cells.len().isqrt()).map(|row| row.join(between)).collect()
}

fn boxed(grid: &str, bar: &str, ruler: &str) -> String {
    let row = |row: &String| format!("{bar}{}{bar}{}{bar}{}{bar}\n", &row[..3], &row[3..6], &row[6..]);
    let bands: Vec<String> = rows(grid, "").chunks(3).map(|band| band.iter().map(row).collect()).collect();
    format!("{ruler}\n{}{ruler}\n", bands.join(&format!("{ruler}\n")))
}

fn nested(grid: &str, quote: &str, space: &str) -> String {
    let rows = rows(grid, &format!("{quote},{space}{quote}"));
    format!(
        "[{space}[{space}{quote}{}{quote}{space}]{space}]",
        rows.join(&format!("{quote}{space}],{space}[{space}{quote}"))
    )
}

#[test]
fn every_way_of_writing_two_grids_reads_the_same() {
    let ways: [fn(&str) -> String; 34] = [
        |g| format!("{g}\n"),
        |g| format!("{g}\r\n"),
        |g| format!("{g}\r"),
        |g| format!("  {g}  \n\n"),
        |g| format!("\t{g}\n"),
        |g| format!("{}\n", g.replace('.', "0")),
        |g| format!("{}\n", g.replace('.', "-")),
        |g| format!("{g} rated 7.2, by hand [hard]\n"),
        |g| format!("# {FULL}\n{g} # note\n"),
        |g| format!("Puzzle 7\n{g}\n"),
        |g| format!("9c1e77d04b5a3f2e9c1e77d04b5a3f2e {g} 3.4\n"),
        |g| format!("17;\"Smith; J\";{g};{FULL}\n"),
        |g| format!("{FULL},{g}\n"),
        |g| format!("{g} {FULL}\n"),
        |g| format!("<game data='{g}' />"),
        |g| format!("{{\n \"puzzle\": \"{g}\",\n \"solution\": \"{FULL}\"\n}},\n"),
        |g| format!("{}\n", rows(g, "").join(" ")),
        |g| format!("{}\n", rows(g, ",").join(",").replace('.', "0")),
        |g| format!("{}\n", rows(g, "").join("\n")),
        |g| format!("Grid 01\n{}\n", rows(g, " ").join("\n\n")),
        |g| format!("1\n{}\n", rows(g, "").join("\n").replace('.', "X")),
        |g| format!("{}\n", rows(g, ",").join("\n").replace('.', "")),
        |g| format!("A;B;C;D;E;F;G;H;I\n;;;;;;;;\n{};\n", rows(g, ";").join(";\n")),
        |g| format!("{}\n\n", rows(g, " ").join("\n").replace('.', "-")),
        |g| format!("{},\n\n", rows(g, ",").join(",\n").replace('.', "")),
        |g| format!("Puzzle,1,,,,,,,\n{}.0\n", rows(&g.replace('.', "0"), ".0,").join(".0\n")),
        |g| format!("{}.0e+00\n", rows(&g.replace('.', "0"), ".0e+00 ").join(".0e+00\n")),
        |g| format!("Givens,Puzzle ID,Solution,Puzzle\n27,1,{FULL},{g}\n"),
        |g| boxed(g, "|", "*-----------*"),
        |g| boxed(g, " │ ", "─────┼─────┼─────"),
        |g| boxed(g, " ", "---------"),
        |g| nested(g, "\"", ""),
        |g| nested(&g.replace('.', "0"), "", "\n  "),
        |g| {
            format!(
                "{{\"board\": {}, \"solution\": {}}}\n",
                nested(g, "", " ").replace('.', "null"),
                nested(FULL, "", "")
            )
        },
    ];
    for way in ways {
        let text = way(A) + &way(B);
        assert_eq!(read(text.as_str()), [A, B], "{text}");
    }
}

#[test]
fn byte_order_marks_are_understood() {
    let text = format!("\u{feff}{A}\r\n{B}");
    assert_eq!(read(text.as_str()), [A, B]);
    assert_eq!(read(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), [A, B]);
}

#[test]
fn a_damaged_line_is_an_error_in_its_own_place() {
    for (damaged, cause) in [
        (&A[1..], "80 cells, but a 9x9 grid has 81"),
        (&format!("{A}1"), "82 cells, but a 9x9 grid has 81"),
        (&format!("{A}{A}"), "162 cells, but a 9x9 grid has 81"),
        (&A[..12], "12 cells, which is not a whole grid"),
        (&A.replacen('.', "O", 1), "r1c2 is 'O', which is neither a blank nor a number from 1 to 9"),
        ("no puzzle today", "\"no puzzle today\" is not a grid; a comment starts with #"),
        ("42", "\"42\" is not a grid; a comment starts with #"),
    ] {
        assert_eq!(read(format!("{A}\n{B}\n{damaged}\n{B}\n")), [A, B, &format!("line 3: {cause}"), B]);
    }
    let split = read(format!("{A}\n{}\n{B}\n", A.replacen('.', "!", 1)));
    assert!(split.len() == 3 && split[1].starts_with("line 2: "), "{split:?}");
}

#[test]
fn a_damaged_puzzle_is_never_replaced_by_its_solution() {
    for delimiter in [",", ";", "\t", " "] {
        for damaged in [&A[1..], &A[..7], "", "lost"] {
            let (good, bad) = (format!("{B}{delimiter}{FULL}\n"), format!("{damaged}{delimiter}{FULL}\n"));
            let results = read(format!("{good}{good}{bad}{good}"));
            assert!(results[2].starts_with("line 3: ") && results.len() == 4, "{results:?}");
            let results = read(format!("quizzes{delimiter}solutions\n{bad}{good}"));
            assert!(results[0].starts_with("line 2: ") && results[1..] == [B], "{delimiter:?} {results:?}");
        }
    }
}

#[test]
fn a_finished_grid_is_a_puzzle_where_it_can_be_nothing_else() {
    assert_eq!(read(format!("{FULL}\n{A}\n{FULL}\n")), [FULL, A, FULL]);
    assert_eq!(read(format!("{A},{FULL}\n{FULL},{FULL}\n")), [A, FULL]);
}

#[test]
fn a_damaged_row_spoils_only_its_own_grid() {
    let with = |change: fn(&mut Vec<String>)| {
        let mut damaged = rows(A, "");
        change(&mut damaged);
        read(format!("{}\n\n{}\n", damaged.join("\n"), rows(B, "").join("\n")))
    };
    assert_eq!(with(|rows| rows[0].push('.')), ["line 1: 10 cells, but the rows around it have 9", B]);
    assert_eq!(with(|rows| rows[4].truncate(2)), ["line 5: 2 cells, but the rows around it have 9", B]);
    assert_eq!(
        with(|rows| rows.truncate(6)),
        ["line 1: 6 rows of 9 cells, down to line 6, do not make a square grid", B]
    );
    let text = rows(A, ",").join("\n").replacen('9', "#REF!", 1);
    assert_eq!(read(text), ["line 1: r1c6 is text, which is neither a blank nor a number from 1 to 9"]);
    let extra = "line 1: 10 rows of 9 cells, down to line 10, do not make a square grid";
    assert_eq!(with(|rows| rows.push("123456789".into())), [extra, B]);
}

#[test]
fn sixteen_lines_of_sixteen_are_one_grid_unless_the_size_is_given() {
    let small = "1.....1..2.....3";
    let lines = |count| format!("{small}\n").repeat(count);
    assert_eq!(read(lines(16)), [small.repeat(16)]);
    assert_eq!(read_with(lines(16), &Options::default().with("size", 4)), [small; 16]);
    for count in [1, 3, 17, 32, 10_000] {
        assert_eq!(read(lines(count)), vec![small; count]);
    }
}

#[test]
fn large_grids_are_letters_or_separated_numbers() {
    let grid = format!("1ag.{}", "....".repeat(62) + "9..b");
    let numbers = |between| rows(&grid, between).join("\n").replace('a', "10").replace('b', "11").replace('g', "16");
    for text in [grid.to_uppercase(), rows(&grid, "").join("\n"), numbers(" "), numbers(",").replace('.', "0")] {
        assert_eq!(read(text.as_str()), [grid.as_str()], "{text}");
    }
    assert_eq!(read(numbers(" ").replace('\n', " ")), [grid.as_str()]);
    assert!(read(grid.replace('g', "0"))[0].contains("seems to count from 0"));
    assert!(read(grid.replace(['1', '9'], "P"))[0].contains("letters alone"));
}

#[test]
fn bands_of_a_large_grid_may_hold_only_small_numbers() {
    let grid = format!("1{}g", ".".repeat(254));
    let bands: Vec<String> = rows(&grid, "").chunks(4).map(|band| band.join("\n")).collect();
    assert_eq!(read(bands.join("\n\n")), [grid]);
}

#[test]
fn options_fix_the_shape() {
    let with = |name, value| Options::default().with(name, value);
    assert_eq!(read_with(A, &with("box", "2x3")), ["line 1: 81 cells, but a 6x6 grid has 36"]);
    assert_eq!(read(".".repeat(49)), ["line 1: a 7x7 grid cannot be cut into boxes"]);
    for (name, value) in [("size", "3"), ("size", "7"), ("box", "9"), ("box", "6x6"), ("regions", "aaaabbbbccccdddc")] {
        assert!(crate::KIND.reader(&with(name, value)).is_err(), "{name} {value}");
    }
}

#[test]
fn nothing_is_skipped_in_silence() {
    assert_eq!(read(format!("{A} {B}\n{B} {A}\n")), ["warning on line 1", A, B]);
    let results = read(format!("<list>\n<game data='{A}'/>\n<game data='4.2'/>\n<game data='{B}'/>\n</list>"));
    assert_eq!(results, [A, "line 3: no grid where the lines before have one", B]);
}

#[test]
fn a_jigsaw_comes_with_its_map() {
    let text = "puzzle,map\n1..............2,aaaabbbbcccdcddd\n1..............2\n1..............2 0000111122232332";
    let faults = [
        "line 3: expected a puzzle and then its map of regions",
        "line 4: the region that starts at r3c1 has 5 cells, not 4",
    ];
    assert_eq!(read_with(text, &Options::default().with("jigsaw", "")), ["1..............2", faults[0], faults[1]]);
}

#[test]
fn game_ids_bring_their_own_shape() {
    let count = |id: &str| {
        let instance = &crate::KIND.read_all(id, &Options::default()).unwrap()[0];
        instance.modelled().solver(&instance.givens).count().unwrap().exact()
    };
    assert_eq!(read("2x2:1e1b2e3\n2x2du:1_2n"), ["1.....1..2.....3", "12.............."]);
    // Regions that are the rows leave all the Latin squares.
    assert_eq!(["2x2:p", "2x2x:p", "4j:p,l____________"].map(count), [Some(288), Some(48), Some(576)]);
    assert_eq!(read("2x2k:p,a,b"), ["line 1: this id has cages; its kind is killer"]);
    assert_eq!(read(format!("9x9:{A}")), [A]);
}

#[test]
fn a_line_far_too_long_costs_only_itself() {
    for piece in ["1", "1 ", "1,", "<a>"] {
        let results = read(format!("{A}\n{}\n{B}", piece.repeat(70_000)));
        assert_eq!(results, [A, "line 2: this is past the limit of 64 KiB for a grid", B]);
    }
}

#[test]
fn a_failed_formula_is_no_comment() {
    let text = rows(A, ",").join("\n").replacen('4', "#DIV/0!", 1);
    assert_eq!(read(text), ["line 1: r1c1 is text, which is neither a blank nor a number from 1 to 9"]);
}
