//! The kinds that are read from game ids, addresses and typed grids. The first byte picks one.
#![no_main]

use csp_kit::{Kind, Options};

const KINDS: [Kind; 8] = [
    csp_latin::killer::KIND,
    csp_latin::kenken::KIND,
    csp_latin::futoshiki::KIND,
    csp_latin::skyscrapers::KIND,
    csp_shading::nonogram::KIND,
    csp_graphs::slitherlink::KIND,
    csp_graphs::hashi::KIND,
    csp_shading::starbattle::KIND,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&first, text)) = bytes.split_first() {
        csp_fuzz::exercise(&KINDS[usize::from(first) % KINDS.len()], &Options::default(), text);
    }
});
