//! What every back end's queues get on top: the order between them, and the way from a kernel's fault to a
//! caller.
//!
//! `queue` has one queue wait for another. A kernel leaves its faults and prints in its queue's `log`, from
//! where a wait moves them to the `ledger`. `suspects` says which memory they spoil, and `probes` which of
//! them a wait returns.

mod launch_set;
mod ledger;
mod log;
mod overdue;
mod probes;
mod queue;
mod suspects;

#[cfg(unix)]
pub(crate) use ledger::report_unannounced_faults;
pub(crate) use log::{LogTurn, LoggedLaunch};
pub(crate) use probes::{Probes, Purpose};
pub(crate) use queue::{DriverQueue, QueuePosition};
pub(crate) use suspects::Suspects;
