//! DIMACS files and lists of edges.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    csp_fuzz::exercise(&csp_graphs::colouring::KIND, &Default::default(), bytes);
});
