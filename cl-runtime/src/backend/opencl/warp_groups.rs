//! Builds a program with the matrix instructions of NVIDIA's Hopper, by editing the PTX that the driver gives
//! as its binary.
//!
//! Nothing promises that this works, so a small product is first tried that way, once for each context. If
//! that or any later step is not as expected, the caller builds the same source as it is, which is slower and
//! as right.

use std::ptr::null_mut;

use cl_compiler::source::warp_groups::{FLAG, PROBE, enabled, is_used_by, probe};
use opencl3::memory::{CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE};

use super::context::Context;
use super::kernel::Kernel;
use super::loader::Raw;
use super::program::Program;
use super::queue::Queue;
use super::status::failure;
use crate::backend::interface::{Arguments, Executable, Launch};
use crate::error::Result;
use crate::source::Rendered;

handle!(Answers, clReleaseMemObject);

/// `None` if the program has no use for those instructions, or cannot have them.
pub(super) fn build(context: &Context, rendered: &Rendered) -> Option<Program> {
    // Unoptimised code would store the sums while the units are still at work on them.
    let is_optimised =
        !["-cl-opt-disable", "-cl-nv-opt-level"].iter().any(|flag| rendered.flags.contains(flag));
    if !is_used_by(rendered.text.as_str())
        || !is_optimised
        || !*context.has_warp_groups.get_or_init(|| works(context))
    {
        return None;
    }
    let built = edited(context, &rendered.text.compiler_input(), &rendered.flags).and_then(|program| {
        rendered.entries.iter().try_for_each(|entry| Kernel::new(&program, &entry.symbol).map(drop))?;
        Ok(program)
    });
    built
        .inspect_err(|error| tracing::warn!(program = rendered.label, %error, "building without `wgmma`"))
        .ok()
}

fn edited(context: &Context, source: &str, flags: &str) -> Result<Program> {
    let commented = Program::with_source(context, source)?;
    commented.build(&format!("{flags} {FLAG}"))?;
    let binary = enabled(&commented.binary()?)
        .ok_or_else(|| failure("editing the driver's PTX", opencl3::error_codes::CL_INVALID_BINARY))?;
    // SAFETY: it is PTX.
    unsafe { Program::of_binary(context, &binary, flags) }
}

fn works(context: &Context) -> bool {
    let outcome = try_probe(context);
    if outcome != Ok(true) {
        tracing::warn!(?outcome, "this driver does not run `wgmma` as expected, so tiles use `mma.sync`");
    }
    outcome == Ok(true)
}

fn try_probe(context: &Context) -> Result<bool> {
    let (name, items) = PROBE;
    let program = edited(context, &probe(), "-cl-std=CL1.2")?;
    let (queue, mut kernel) = (Queue::new(context, false)?, Kernel::new(&program, name)?);
    let mut agrees = vec![0u32; items];
    let (bytes, host) = (size_of_val(&agrees[..]), agrees.as_mut_ptr());
    let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    let answers = Answers(create!(clCreateBuffer(context.raw(), flags, bytes, host.cast()))?);
    // SAFETY: the kernel takes one buffer, and each of its items writes one element of that.
    unsafe {
        kernel.set_value(0, size_of::<Raw>(), (&raw const answers.0).cast())?;
        kernel.enqueue(&queue, None, &[items], Some(&[items, 1, 1]), false)?;
    }
    call!(clEnqueueReadBuffer(
        queue.raw(),
        answers.0,
        1,
        0,
        bytes,
        host.cast(),
        0,
        std::ptr::null(),
        null_mut()
    ))?;
    Ok(agrees.iter().all(|answer| *answer == 1))
}
