//! Hands a launch's arguments to the kernel object.

use std::ptr::null;

use super::Indirect;
use super::arg::{Arg, ArgKind};
use crate::cache::module::Instance;
use crate::device::Queue;
use crate::driver::{Mem, Storage};
use crate::error::Result;
use crate::source::Kernel;
use crate::source::kernel::ParamKind;

/// Sets every argument. Returns the sub-buffers that it made, which must outlive the enqueue.
///
/// # Safety
///
/// `instance` must be of `declaration`, and each argument must have its parameter's kind and type.
#[inline]
pub(super) unsafe fn arguments(
    instance: &mut Instance,
    queue: &Queue,
    declaration: &Kernel,
    args: &[Arg<'_>],
) -> Result<Vec<Mem>> {
    let Instance { kernel, spans, .. } = instance;
    let (mut sub_buffers, mut indirect) = (Vec::new(), Vec::new());
    let mut index = 0;
    for ((param, arg), last_span) in declaration.params.iter().zip(args).zip(spans) {
        // SAFETY: the device's compiler checked the declaration against the C function, or wrote the function
        // from it, and the caller vouches for the arguments.
        let span = unsafe {
            match (&arg.kind, &param.kind) {
                (ArgKind::Value { data, size, .. }, _) => kernel.set(index, *size, *data).map(|()| None),
                (ArgKind::Number { bytes, size }, _) => {
                    kernel.set(index, *size, bytes.as_ptr().cast()).map(|()| None)
                }
                (ArgKind::Image { region, .. }, _) => {
                    kernel.set_storage(index, region.storage(), 0).map(|()| None)
                }
                (ArgKind::Sampler(sampler), _) => {
                    kernel.set_handle(index, sampler.on(queue.device())?).map(|()| None)
                }
                (ArgKind::Local { len, .. }, ParamKind::Local(element)) => {
                    // PoCL refuses an empty array.
                    kernel
                        .set(index, element.size() * len.max(&1), null())
                        .map(|()| Some(([*len as u64, 0], 8)))
                }
                (ArgKind::Slice { region, len, .. }, _) => {
                    // An empty view may start just past the end, which is no valid pointer to a driver.
                    let start = if *len == 0 { 0 } else { region.range.start };
                    let is_part = *len > 0 && region.range.len() < region.allocation.bytes;
                    match region.storage() {
                        Storage::Object(whole) if is_part && !declaration.is_generated() => {
                            let part = whole.sub_buffer(region.range.clone())?;
                            kernel.set_handle(index, part.raw())?;
                            sub_buffers.push(part);
                        }
                        storage => kernel.set_storage(index, storage, start)?,
                    }
                    let offset = if region.storage().address().is_some() { 0 } else { start };
                    Ok(Some(([offset as u64, *len as u64], 16)))
                }
                (ArgKind::Indirect(reach), _) => {
                    indirect.push(*reach);
                    continue;
                }
                _ => continue,
            }
        };
        let span = span.map_err(|error| error.during(format_args!("argument `{}`", param.name)))?;
        index += 1;
        if let Some((span, size)) = span.filter(|_| declaration.is_generated()) {
            if *last_span != Some(span) {
                // SAFETY: a generated kernel has a `ulong2` after each slice, and a `ulong` after each local array.
                unsafe { kernel.set(index, size, span.as_ptr().cast()) }?;
                *last_span = Some(span);
            }
            index += 1;
        }
    }
    if !indirect.is_empty() {
        Indirect::apply(&indirect, kernel, queue)?;
    }
    Ok(sub_buffers)
}
