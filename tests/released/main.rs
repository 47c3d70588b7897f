//! What users stored with earlier releases must go on serving.
//!
//! The cache entries, bundles and tuning results of kernels in C are keyed by the generated source, so one
//! changed byte of it loses them, and no error says so. That text is pinned here. A Rust kernel's text is
//! not: it is free to improve.
//!
//! The files in `sources`, `keys` and `stored` were written by commit 8768436, and those in `stored-6cbfd01`
//! by that commit. Never write them again with later code, and never edit a declaration here: add a new one.
//!
//! To record a new sample, run its test on the release with `CL_TEST_RECORD=1`. No file is ever replaced.

#[path = "../support/mod.rs"]
mod support;

mod components;
mod devices;
mod existing;
mod includes;
mod keys;
mod options;
mod parameters;
mod runtime_api;
mod rust_kernels;
mod samples;
mod stored;
mod types;
