//! A device's memory as bytes: its allocations, the record of who uses each, and the spare ones that a queue
//! keeps.
//!
//! Nothing here knows the user's queues. `memory` builds the typed buffers and their commands on both.

mod access;
mod host_range;
mod pool;
mod region;
mod sub_buffers;
mod usage;

pub(crate) use access::Access;
pub(crate) use host_range::HostRange;
pub(crate) use pool::Pool;
pub(crate) use region::{Allocation, Region, check_alignment, checked_size};
pub(crate) use usage::Usage;
