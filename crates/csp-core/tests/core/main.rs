//! Tests of `csp-core` through its public API.

mod automatic;
mod constraints;
mod harness;
mod heuristics;
mod lanes;
mod limits;
mod local;
mod modelling;
mod random_models;
mod search;
mod threads;
