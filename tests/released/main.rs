//! What users stored with version 0.1.0 must go on serving.
//!
//! Cache entries, bundles and tuning results are keyed by the generated source, so one changed byte of it loses
//! them, and no error says so. The files in `sources`, `keys` and `stored` were written by that release (commit 8768436).
//! Never write them again with later code, and never edit a declaration here: add a new one.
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
mod samples;
mod stored;
mod types;
