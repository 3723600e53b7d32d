use csp_kit::prelude::*;
use csp_kit::read::{Item, Puzzles, Source, whole_number};

/// Each record as its first line's number and its text, which the parser passes back as an error.
fn records(layout: Layout, source: Source) -> Vec<String> {
    let parse = |record: &Record| {
        Err(record.first().error(Vec::from_iter(record.lines.iter().map(|line| line.text)).join("/")))
    };
    let reader = Kind::new("echo", "", layout, parse).reader(&Options::default()).unwrap();
    let text =
        |item| if let Item::Invalid(error) = item { Some(format!("{} {}", error.line, error.cause)) } else { None };
    Puzzles::new(source, reader, 1).filter_map(text).collect()
}

#[test]
fn each_layout_cuts_where_it_says() {
    let cut = |layout| records(layout, Source::text("\n# note\na\r\nb \r,,\nid:1\nc\n\n\nd"));
    assert_eq!(cut(Layout::LINES), ["3 a", "4 b", "6 id:1", "7 c", "10 d"]);
    assert_eq!(cut(Layout::PARAGRAPHS), ["3 a/b", "6 id:1/c", "10 d"]);
    assert_eq!(cut(Layout::PARAGRAPHS.or_line(|line| line.contains(':'))), ["3 a/b", "6 id:1", "7 c", "10 d"]);
    assert_eq!(cut(Layout::FILE), ["3 a/b/,,/id:1/c///d"]);
    assert_eq!(cut(Layout::PARAGRAPHS.with_empty_rows()), ["3 a/b/,,/id:1/c", "10 d"]);
    assert_eq!(cut(Layout::PARAGRAPHS.complete_once(|text| text.contains('c'))), ["3 a/b/id:1/c", "10 d"]);
    assert_eq!(cut(Layout::PARAGRAPHS.titles(|text| text == "a")), ["4 b", "6 id:1/c", "10 d"]);
}

#[test]
fn lines_survive_any_cut_between_reads() {
    struct Trickle(std::vec::IntoIter<u8>);
    impl std::io::Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(self.0.next().map(|byte| buffer[0] = byte).into_iter().count())
        }
    }
    let text = "\u{feff}é\r\n\r\nb\rc\n";
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>()] {
        assert_eq!(records(Layout::LINES, Source::stream(Trickle(bytes.into_iter()))), ["1 é", "3 b", "4 c"]);
    }
    let long = "x".repeat(300_000);
    assert_eq!(records(Layout::LINES, Source::text(format!("{long}\r\ny"))), [format!("1 {long}"), "2 y".into()]);
}

#[test]
fn an_endless_line_is_refused() {
    let refusal = records(Layout::LINES, Source::stream(std::io::repeat(b'1')));
    assert_eq!(refusal, ["1 the line is longer than the limit of 128 MiB"]);
}

#[test]
fn an_endless_puzzle_is_refused() {
    let lines = std::io::Read::chain(&b"a"[..], std::io::repeat(b'\n'));
    let refusal = records(Layout::FILE, Source::stream(lines));
    assert_eq!(refusal, ["1 the puzzle is past the limit of 256 MiB or 16000000 lines"]);
}

#[test]
fn a_file_that_is_not_text_gets_one_message() {
    for bytes in [&b"PK\x03\x04\x14\0\nab\ncd"[..], b"8\0\n\09\0"] {
        let refusal = records(Layout::LINES, Source::text(bytes));
        assert_eq!(refusal, ["1 this is not text in UTF-8; save it as that, and a spreadsheet as CSV"]);
    }
}

#[test]
fn fields_and_numbers_are_read_as_spreadsheets_write_them() {
    let fields = |text| Line { number: 1, text }.fields().map(|fields| Vec::from_iter(fields).join("|"));
    for (text, expected) in [("a, b;;", "a|b||"), (r#""a,b",c"#, "a,b|c"), ("a, b\tc", "a, b|c"), ("\t\t2", "||2")] {
        assert_eq!(fields(text).as_deref(), Some(expected));
    }
    assert_eq!(fields("\t1 2"), None);
    assert_eq!(["12", "12.0", "12.00", "1.200e+01"].map(whole_number), [Some(12); 4]);
    assert_eq!(["1.000", "1.2E+03", "1.5", "1.5e+00", "NaN", ".0"].map(whole_number::<i64>), [None; 6]);
}
