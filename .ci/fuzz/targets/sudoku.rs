//! The Sudoku reader, whose short cuts for lists must agree with its general path.
#![no_main]

use csp_kit::Options;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = match bytes.last() {
        Some(b'J') => Options::default().with("jigsaw", ""),
        Some(b'S') => Options::default().with("size", 4),
        _ => Options::default(),
    };
    let read = |bytes: &[u8]| {
        Vec::from_iter(csp_fuzz::exercise(&csp_sudoku::KIND, &options, bytes).into_iter().map(Result::ok))
    };
    let results = read(bytes);
    // A comment changes nothing, but that the next line is read from scratch.
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        assert_eq!(results, read(text.replace('\n', "\n#\n").as_bytes()));
    }
});
