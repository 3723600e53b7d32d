use csp_kit::generate::Rng;
use csp_kit::prelude::*;

use crate::{csp, csp_on};

/// For each kind: a puzzle in the typed form, then the same one in other forms.
const SAMPLES: &[(&str, &[&str])] = &[
    (
        "killer",
        &[
            "a a b c\nd e b c\nd e f f\ng g g f\na=3 b=4 c=6 d=5 e=5 f=8 g=9",
            "My first killer\n\naabc\ndebc\ndeff\ngggf\n\nA = 3, B = 4, C = 6\nD = 5, E = 5, F = 8, G = 9",
            "2x2k:p,a______c_a_aa_aa,3a4_6_5_5d8a9c",
            "2x2::k:768:768:1025:1538:1283:1284:1025:1538:1283:1284:2053:2053:2310:2310:2310:2053:",
        ],
    ),
    (
        "kenken",
        &[
            "a a b\nc d b\nc d d\na=3+ b=3/ c=2- d=12*",
            "1,1,2\n3,4,2\n3,4,4\n1=3+,2=3÷,3=2−,4=12X",
            ",,,,\n,a,a,b,\n,c,d,b,\n,c,d,d,\n,,,,\n,a=3+,b=3/,c=2-,d=12*",
            "Week\u{a0}one,\n\"\",\n\"3:a___aab_,a3d3s2m12\",",
            "3de:a___aab_,a3d3s2m12",
            "https://example.org/puzzles/keen.html#3:a_3a2b_,a3d3s2m12",
        ],
    ),
    (
        "futoshiki",
        &[
            ". < .   .\n        v\n.   .   .\n\n.   1 < .",
            ".<. .\n    v\n. . .\n. 1<.",
            "0,<,0,,0\n,,,,V\n0,,0,,0\n,,,,\n0,,1,<,0",
            "3:0,0L,0D,0,0,0,0,1,0L,",
        ],
    ),
    (
        "skyscrapers",
        &[
            "  3 . .\n. . . . .\n2 . . . .\n. . 1 . .\n  . . 2",
            ",3,,,\n,,,,\n2,,,,\n,,1,,\n,,,2,",
            ".3...\n.....\n2....\n..1..\n...2.",
            "3:3/////2//2////,g1a",
        ],
    ),
    (
        "nonogram",
        &[
            "rows\n1 1\n0\n3\ncolumns\n1 1\n1\n1 1",
            "title \"Face\"\nwidth 3\nheight 3\n\nCOLUMNS\n1,1\n1\n1,1\n\nROWS\n1,1\n\n3\n\ngoal \"101000111\"",
            "3x3:1.1/1/1.1/1.1//3",
        ],
    ),
    (
        "slitherlink",
        &[
            "3 . 3\n. . 2\n0 . .",
            "Easy one\n3.3\n..2\n0..",
            "3\t\t3\n\t\t2\n0\t\t",
            "sep=;\n3.0;;3.0\n;;2.0\n0.0;;",
            ",,,,\n,3,.,3,\n,.,.,2,\n,0,.,.,\n,,,,",
            "```text\n\t3 . 3\n\t. . 2\n\t0 . .\n```",
            "3x3t0de:3a3b20b",
            "https://puzz.link/p?slither/3/3/8d2a",
        ],
    ),
    (
        "hashi",
        &[
            "3 . 4 . 1\n. . . . .\n2 . 3 . 1",
            "3;;4;;1\n;;;;\n2;;3;;1",
            "5x3i30e10m2d0:3a4a1e2a3a1",
            "https://puzz.link/p?hashi/5/3/3g4g1k2g3g1",
        ],
    ),
    (
        "starbattle",
        &[
            "AABBB\nAACCB\nAACCB\nDDDCE\nDDEEE",
            "Stars: 1\n\n1 1 2 2 2\n1 1 3 3 2\n1 1 3 3 2\n4 4 4 3 5\n4 4 5 5 5",
            "aABBB\nAACCB\nAAccB\nDDDCE\nDDEEE",
            "https://puzz.link/p?starbattle/5/5/1/8l9k60t6",
        ],
    ),
    (
        "colouring",
        &[
            "1: 2 3 4\n2 3\n3 - 4",
            "c a diamond\np edge 4 6\ne 1 2\ne 2 1\ne 1 3\ne 1 4\ne 2 3\ne 3 4",
            "Road map,\nu,v\n1.0,2\n1,3.0\n1,4\n2,3\n3,4",
            "\"1: 2, 3, 4\",\n\"3: 2, 4\",",
            "My graph\nWeight,Target,Source\n1,4,3\n1,3,2\n1,4,1\n1,3,1\n1,2,1",
        ],
    ),
];

fn kind(name: &str) -> &'static Kind {
    csp_cli::KINDS.iter().find(|kind| kind.name == name).unwrap()
}

/// The bare puzzle, as a terminal shows it.
pub fn picture(instance: &Instance) -> String {
    instance.puzzle.draw(&instance.modelled().marks(&instance.givens, None)).to_terminal(false)
}

#[test]
fn every_form_of_a_puzzle_reads_the_same() {
    for &(name, forms) in SAMPLES {
        let read = |text: &str| {
            let instances = kind(name).read_all(text, &Options::default()).unwrap_or_else(|e| panic!("{text}: {e}"));
            instances.iter().map(|instance| (picture(instance), super::answers(instance))).collect::<Vec<_>>()
        };
        let expected = read(forms[0]);
        assert!(expected.len() == 1 && !expected[0].1.is_empty(), "{name}");
        for form in forms {
            assert_eq!(read(form), expected, "{form}");
            assert_eq!(read(&format!("\u{feff}\n# mine\n{form}\n\n").replace('\n', "\r\n")), expected, "{form}");
        }
        if !["nonogram", "colouring"].contains(&name) {
            assert_eq!(read(&forms.join("\n\n")), vec![expected[0].clone(); forms.len()], "{name}");
        }
    }
}

#[test]
fn each_kind_is_drawn() {
    let mut pictures = String::new();
    for &(name, forms) in SAMPLES {
        pictures += &format!("{name}: {}\n", csp_on(&format!("solve {name}"), forms[0]));
        let svg = csp_on(&format!("solve {name} --format svg"), forms[0]).out;
        assert!(roxmltree::Document::parse(&svg).is_ok(), "{name}");
    }
    insta::assert_snapshot!(pictures);
}

#[test]
fn names_of_vertices_stay_text() {
    let svg = csp_on("solve colouring --format svg", "<b>&co - New York").out;
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(["<b>&co", "New York"].iter().all(|&name| document.descendants().any(|node| node.text() == Some(name))));
}

#[test]
fn damaged_puzzles_never_panic() {
    let alphabet: Vec<char> = "0123456789aazZ_.,:/=<>^v x\n\n-é★".chars().collect();
    let (random, mut readable) = (&mut Rng::with_seed(0), 0);
    for &(name, forms) in SAMPLES {
        for form in forms.iter().cycle().take(1500) {
            let mut text: Vec<char> = form.chars().collect();
            for _ in 0..random.usize(1..=2) {
                let start = random.usize(..text.len());
                let end = text.len().min(start + random.usize(..3));
                text.splice(start..end, (0..random.usize(..3)).map(|_| alphabet[random.usize(..alphabet.len())]));
            }
            for instance in kind(name).read_all(&String::from_iter(text), &Options::default()).unwrap_or_default() {
                let modelled = instance.modelled();
                assert!(modelled.solver(&instance.givens).first().is_ok() && !picture(&instance).is_empty());
                readable += 1;
            }
        }
    }
    assert!(readable > 500);
}

#[test]
fn mistakes_are_named() {
    let mistakes = [
        ("killer", "aabb\nccdd\neeff\ngghh\na=3 b=7"),
        ("killer", "aabb\nccdd\neeff\ngghh\na=3 z=7"),
        ("killer", "3x3k:zzzc,a_a,zzzc"),
        ("killer", "3x3::k:768:768:"),
        ("killer", "3x3kdu#12345"),
        ("kenken", "aa\nbb\na=3 b=3+"),
        ("kenken", "3:a___aab_,a3d3s2"),
        ("kenken", "99:a,a3"),
        ("futoshiki", "3:0L,0,0,0,0,0,0,0,0,"),
        ("futoshiki", "3a:0,0,0,0,0,0,0,0,0,"),
        ("futoshiki", ".   .\n  v\n.   ."),
        ("skyscrapers", "3:4///////////"),
        ("skyscrapers", "1 2 3 4\n2 1 4 3\n3 4 1 2\n4 3 2 1"),
        ("nonogram", "width 2\nheight 3\nrows\n1\n1\ncolumns\n1\n1"),
        ("nonogram", "rows\n1\n\n1\ncolumns\n1 1"),
        ("nonogram", "rows\n1a\ncolumns\n1a"),
        ("slitherlink", "3x3t1:3a3b20b"),
        ("slitherlink", "3x3t0:3a3b20"),
        ("slitherlink", "3.3\n.5.\n..."),
        ("slitherlink", "https://puzz.link/p?nurikabe/3/3/o"),
        ("slitherlink", "100000x100000t0:z"),
        ("slitherlink", "3,.\n.,.\n,\n3,.\n.,."),
        ("slitherlink", "#REF!,1\n1,1\n1,1"),
        ("skyscrapers", ",1,,,\n,,,,\n,,,2,\n,,,,"),
        ("kenken", "aa\nbb\na=2\u{fffd} b=3+"),
        ("colouring", "Z\u{fffd}rich,Bern"),
        ("hashi", "\"3x1m2:1a1\",easy"),
        ("colouring", "9:00,10:00"),
        ("hashi", "1.1\n..\n1.1"),
        ("hashi", "missing.txt"),
        ("hashi", "NaN,,1\n1,,1\n1,,1"),
        ("hashi", "https://puzz.link/p\n3x1m2:1a1"),
        ("starbattle", "AABB\nAABB\nCCCC\nCCCC"),
        ("starbattle", "AABB\nAABB\nCCDD"),
        ("colouring", "p edge 3 1\ne 1 4"),
        ("colouring", "e 1 2\ne 2 3"),
    ];
    let report = |(name, text): (&str, &str)| {
        format!("{name} {text:?}\n    {}\n", kind(name).read_all(text, &Options::default()).err().expect(text))
    };
    insta::assert_snapshot!(mistakes.map(report).concat());
}

#[test]
fn a_damaged_puzzle_costs_its_neighbours_nothing() {
    let run = csp_on("solve hashi --format line", "3x1m2:1a1\n3x1m2;1a1\n3x1m2:2a2\n3x1m2:1a2\n");
    assert_eq!((run.status, &run.out[..]), (2, "1000\tunique\n-\tinvalid\n2000\tunique\n-\tnone\n"));
}

#[test]
fn colouring_takes_a_number_of_colours_and_warns_of_a_self_loop() {
    let triangle = "p edge 3 4\ne 1 2\ne 2 3\ne 3 3\ne 1 3\n";
    let commands = [
        "solve colouring --format line",
        "solve colouring --colours 2",
        "count colouring --colours 4",
        "count colouring",
    ];
    insta::assert_snapshot!(commands.map(|command| format!("$ {command}\n{}", csp_on(command, triangle))).concat());
}

#[test]
fn options_apply_where_a_puzzle_does_not_say() {
    assert_eq!(csp_on("count hashi --bridges 3", "3.3\n...").out, "1\n");
    assert_eq!(csp("count hashi --bridges 3 3x1m2:3a3").out, "0\n");
    let rows: String = ('A'..='H').map(|letter| format!("{}\n", letter.to_string().repeat(8))).collect();
    assert_eq!(csp_on("count starbattle --stars 2", &rows).out, "2\n");
    assert_eq!(csp_on("count starbattle", &format!("2 stars\n{rows}")).out, "2\n");
}

#[test]
fn what_may_be_a_slip_gets_a_warning() {
    assert!(csp_on("solve slitherlink", "3,,\n1,1,\n").err.contains("read as part of the grid: 2 rows of 3"));
    assert!(csp_on("solve colouring", "1,2\n2,3\nNaN,1\n").err.contains(r#":3: "NaN" is read as a vertex"#));
    assert!(csp_on("solve colouring", "Zoë,Bob\nZoe\u{308},Bob\n").err.contains("are read as two"));
    assert!(csp_on("solve colouring", "person,friend\nAnn,Bob\n").err.contains("if this is a title"));
    assert_eq!(csp_on("solve colouring", "Ann,Bob\nBob,Cy\n").err, "");
    assert!(csp_on("solve colouring", "Ann Bob\nann Cy\n").err.contains(r#""Ann" and "ann" are read as two"#));
    assert_eq!(csp_on("solve hashi --format line", ",,\n3x1m2:1a1,\n,,\n").out, "1000\tunique\n");
}

#[test]
fn a_name_may_hold_a_separator() {
    let texts = ["from,to\n\"Korea, South\",Japan", "\"Korea, South\";Japan", "Korea, South\tJapan"];
    for text in texts {
        let puzzle = &kind("colouring").read_all(text, &Options::default()).unwrap()[0].puzzle;
        assert_eq!([0, 1].map(|vertex| puzzle.cell_name(vertex)), ["vertex Korea, South", "vertex Japan"], "{text}");
    }
}

#[test]
fn a_spreadsheet_may_list_sizes_or_maps() {
    assert_eq!(csp_on("count queens", "sep=,\n\"4\",\n,\n6.0,\n").out, "2\n4\n");
    let map = "A,A,A,A,\nB,B,B,B,\nC,C,C,C,\nD,D,D,D,\n,,,,\n";
    assert_eq!(csp_on("count starbattle", &map.repeat(2)).out, "2\n2\n");
}
