//! The text of FlatZinc.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| csp_fuzz::solve_flatzinc(text));
