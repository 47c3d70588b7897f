//! Every call into OpenCL. No other module names an OpenCL function or error code.
//!
//! Each handle here owns one reference to its object. Calls go through `cl3`'s function table: `opencl3`'s wrappers
//! make an event for every enqueue and panic when a release fails, so they serve only for queries.

#[macro_use]
mod calls;

mod commands;
mod context;
mod discovery;
mod event;
mod fork;
mod image;
mod kernel;
mod launch_set;
mod ledger;
mod loader;
mod log;
mod oclgrind;
mod overdue;
mod probes;
mod program;
mod queue;
mod rectangles;
mod stacks;
mod status;
mod storage;
mod surroundings;
mod suspects;
mod usm;

pub(crate) use context::Context;
pub(crate) use discovery::discover;
pub(crate) use event::Event;
pub(crate) use fork::{check_not_forked, is_forked};
pub(crate) use image::{ImageFormat, ImageShape, Sampler};
pub(crate) use kernel::{Kernel, KernelFacts};
#[cfg(unix)]
pub(crate) use ledger::report_unannounced_faults;
pub(crate) use loader::{DeviceId, Raw};
pub(crate) use log::{LogTurn, LoggedLaunch};
pub(crate) use probes::{Probes, Purpose};
pub(crate) use program::Program;
pub(crate) use queue::{DriverQueue, QueuePosition};
pub(crate) use rectangles::Rows;
pub(crate) use stacks::COMPILER_STACK;
pub(crate) use status::Refusal;
pub(crate) use storage::{Mem, Storage};
pub(crate) use suspects::Suspects;
