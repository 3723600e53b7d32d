use csp_kit::prelude::*;
use csp_kit::read::{Item, Puzzles, Source};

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
    assert_eq!(cut(Layout::Lines), ["3 a", "4 b", "6 id:1", "7 c", "10 d"]);
    assert_eq!(cut(Layout::Paragraphs), ["3 a/b", "6 id:1/c", "10 d"]);
    assert_eq!(cut(Layout::LinesOrParagraphs(|line| line.contains(':'))), ["3 a/b", "6 id:1", "7 c", "10 d"]);
    assert_eq!(cut(Layout::File), ["2 # note/a/b/,,/id:1/c///d"]);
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
        assert_eq!(records(Layout::Lines, Source::stream(Trickle(bytes.into_iter()))), ["1 é", "3 b", "4 c"]);
    }
    let long = "x".repeat(300_000);
    assert_eq!(records(Layout::Lines, Source::text(format!("{long}\r\ny"))), [format!("1 {long}"), "2 y".into()]);
}

#[test]
fn an_endless_line_is_refused() {
    let refusal = records(Layout::Lines, Source::stream(std::io::repeat(b'1')));
    assert_eq!(refusal, ["1 the line is longer than the limit of 128 MiB"]);
}
