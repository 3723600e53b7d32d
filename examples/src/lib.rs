//! Runs the Rust in the manual as doctests. It lives here because a published crate has no access to `docs/`.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/compare.md")]
#[doc = include_str!("../../docs/constraints.md")]
#[doc = include_str!("../../docs/heuristics.md")]
#[doc = include_str!("../../docs/lanes.md")]
#[doc = include_str!("../../docs/modelling.md")]
#[doc = include_str!("../../docs/propagators.md")]
#[doc = include_str!("../../docs/trace.md")]
struct Manual;
