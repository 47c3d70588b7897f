//! The tuner, on whichever driver is installed.

#[path = "../support/mod.rs"]
mod shared;

mod checks;
mod endless;
mod files;
mod processes;
mod reports;
mod results;
mod rust_families;
mod search;
mod support;
