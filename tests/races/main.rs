//! Races in Rust kernels are faults.
//!
//! CI also builds this with `debug-assertions=false`, where only a kernel's first launch is watched.

#[path = "../support/mod.rs"]
mod support;

mod builds;
mod library;
mod messages;
mod no_alarms;
mod other_checks;
mod pairs;
mod shapes;
mod tools;

use cl_runtime::{Error, Fault, Result};

/// Whether a kernel's later launches are watched too.
const IS_DEBUG: bool = cfg!(debug_assertions);

/// The outcome of `work`, in which no kernel may go unwatched for want of a watched form.
#[track_caller]
fn outcome_of<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut outcome = None;
    let log = support::logs_of(|| outcome = Some(work()));
    assert!(!log.contains("is not watched") && !log.contains("is left out"), "{log}");
    outcome.unwrap()
}

/// The race that a call has reported, if any. It may have no other error.
#[track_caller]
fn race_of<T>(outcome: Result<T>) -> Option<Fault> {
    match outcome {
        Err(Error::Fault(fault)) if fault.message.starts_with("a race on") => Some(*fault),
        Err(other) => panic!("{other}"),
        Ok(_) => None,
    }
}

#[track_caller]
fn race_in<T>(work: impl FnOnce() -> Result<T>) -> Fault {
    race_of(outcome_of(work)).expect("no race is reported")
}

#[track_caller]
fn assert_no_alarm<T>(work: impl FnOnce() -> Result<T>) -> T {
    outcome_of(work).unwrap_or_else(|error| panic!("{error}"))
}

/// A device that has compiled nothing, and on which no kernel has had its first launch.
fn fresh_device() -> cl_runtime::Device {
    let device = support::device().separate();
    device.configure_cache(|cache| cache.directory = None);
    device
}
