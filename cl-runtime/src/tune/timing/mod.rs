//! Runs variants on the device, to check their outputs and to time them.
//!
//! Every run starts from the outputs as the caller had them, so a kernel may work in place. Times are the
//! device's own, so the host's work in the closure does not count.

pub(super) mod outputs;
pub(super) mod patience;
mod repeats;
pub(super) mod stopwatch;
