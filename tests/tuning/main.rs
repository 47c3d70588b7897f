//! The tuner, on whichever driver is installed.

mod checks;
mod files;
mod processes;
mod reports;
mod results;
mod search;
mod support;
