//! The back end for OpenCL. No other module names an OpenCL function, constant or error code.
//!
//! Each handle here owns one reference to its object. Calls go through `cl3`'s function table: `opencl3`'s
//! wrappers make an event for every enqueue and panic when a release fails, so they serve only for queries.
//!
//! Outside this folder, a handle has only the methods of the [interface](super::interface), and `raw` and
//! `retain` for sharing objects with other OpenCL code.

#[macro_use]
mod calls;

mod commands;
mod compile;
mod context;
mod discovery;
mod event;
mod image;
mod kernel;
mod line_directives;
mod loader;
mod oclgrind;
mod program;
mod ptx;
mod queue;
mod rectangles;
mod stacks;
mod stall;
mod status;
mod storage;
mod surroundings;
mod usm;
mod warp_groups;

pub(super) use discovery::discover;

use super::descriptions::Refusal;
use super::interface::Backend;
use crate::error::{Error, Result};
use crate::info::DeviceInfo;
use crate::source::Rendered;

pub(crate) struct OpenCl;

impl Backend for OpenCl {
    type DeviceId = loader::DeviceId;
    type Context = context::Context;
    type Queue = queue::Queue;
    type Event = event::Event;
    type Storage = storage::Storage;
    type Sampler = image::Sampler;
    type Program = program::Program;
    type Kernel = kernel::Kernel;

    fn open(id: Self::DeviceId, info: &DeviceInfo) -> Result<Self::Context> {
        context::Context::new(id, info)
    }

    fn queue(context: &Self::Context, profiles: bool) -> Result<Self::Queue> {
        queue::Queue::new(context, profiles)
    }

    fn refusal(error: &Error) -> Option<Refusal> {
        status::refusal(error)
    }

    fn places_in_binary(rendered: &Rendered, device: &DeviceInfo) -> Option<String> {
        device.driver_quirks().reports_by_line_directives.then(|| line_directives::added_to(rendered))
    }
}
