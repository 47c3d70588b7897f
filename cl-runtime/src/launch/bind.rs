//! Hands a launch's arguments to the kernel object, which keeps them. Only those that changed are set again.

use std::ffi::c_void;
use std::sync::Arc;

use cl_compiler::source::Kernel;

use super::arg::{Arg, ArgKind};
use super::indirect::Indirect;
use crate::backend::ops::*;
use crate::backend::{self, Storage};
use crate::cache::kernel_objects::{ArgumentId, KernelObject};
use crate::device::Queue;
use crate::device::allocation::Region;
use crate::error::Result;
use crate::queueing::LogTurn;
use crate::source::ParamKind;
use crate::types::layout::Shape;

/// No allocation has this id.
const NULL: ArgumentId = [u64::MAX, 0];

/// Sets every argument. Returns the sub-buffers that it used, which must be held until the enqueue.
///
/// # Safety
///
/// `object` must be of `declaration`, and each argument must have its parameter's kind and type. There must
/// be a `log` exactly if the kernel takes one.
#[inline]
pub(super) unsafe fn arguments(
    object: &mut KernelObject,
    queue: &Queue,
    declaration: &Kernel,
    args: &[Arg<'_>],
    log: Option<&LogTurn<'_>>,
) -> Result<Vec<Arc<Storage>>> {
    let mut binder = Binder {
        object,
        index: 0,
        span: 0,
        is_generated: declaration.is_generated(),
        sub_buffers: Vec::new(),
    };
    let mut indirect = Vec::new();
    for (param, arg) in declaration.params.iter().zip(args) {
        if let ArgKind::Indirect(reach) = arg.kind {
            indirect.push(reach);
        }
        // SAFETY: the device's compiler checked the declaration against the C function, or wrote the function
        // from it, and the caller vouches for the arguments.
        unsafe { binder.argument(&param.kind, &arg.kind, queue) }
            .map_err(|error| error.during(format_args!("argument `{}`", param.name)))?;
    }
    let KernelObject { kernel, hidden, log: last_log, .. } = binder.object;
    // SAFETY: a kernel that has hidden words takes them after the declared parameters, as a struct of this
    // many `ulong`s.
    hidden.send(|words| unsafe {
        kernel.set_value(binder.index as u32, size_of_val(words), words.as_ptr().cast())
    })?;
    if let Some(log) = log.filter(|log| *last_log != Some(log.id)) {
        *last_log = None;
        // SAFETY: the log comes after the hidden words, and its turn keeps its buffer alive.
        unsafe { kernel.set_storage(binder.index as u32 + 1, log.buffer(), 0) }?;
        *last_log = Some(log.id);
    }
    if !indirect.is_empty() {
        Indirect::apply(&indirect, kernel, queue)?;
    }
    Ok(binder.sub_buffers)
}

struct Binder<'a> {
    object: &'a mut KernelObject,
    /// The index of the C function's next parameter.
    index: usize,
    /// The index of the next slice or local array.
    span: usize,
    is_generated: bool,
    sub_buffers: Vec<Arc<Storage>>,
}

impl Binder<'_> {
    /// # Safety
    ///
    /// `param` must be the C function's next parameter, and `arg` must have its kind and type.
    #[inline]
    unsafe fn argument(&mut self, param: &ParamKind, arg: &ArgKind<'_>, queue: &Queue) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            match (param, arg) {
                (ParamKind::Value(layout), &ArgKind::Value { data, size, .. }) => {
                    // A struct may have padding, which must not be read.
                    let is_plain = matches!(layout.0, Shape::Scalar(_) | Shape::Vector(..) | Shape::Enum(..));
                    let id = is_plain.then(|| id_of_value(data, size)).flatten();
                    self.next(id, |kernel, index| kernel.set_value(index, size, data))
                }
                (_, ArgKind::Number { bytes, size }) => {
                    let id = Some([u64::from_ne_bytes(*bytes), 0]);
                    self.next(id, |kernel, index| kernel.set_value(index, *size, bytes.as_ptr().cast()))
                }
                (_, ArgKind::Image { region, .. }) => self.memory(region, 0),
                (_, ArgKind::Sampler(sampler)) => {
                    self.next(None, |kernel, index| kernel.set_sampler(index, sampler.on(queue.device())?))
                }
                (ParamKind::Local(element), &ArgKind::Local { len, .. }) => {
                    // PoCL refuses an empty array.
                    let bytes = element.size() * len.max(1);
                    self.next(Some([bytes as u64, 0]), |kernel, index| kernel.set_local(index, bytes))?;
                    self.span(0, len);
                    Ok(())
                }
                (_, &ArgKind::Slice { region, len, .. }) => self.slice(region, len),
                (_, ArgKind::Null) => {
                    self.next(Some(NULL), |kernel, index| kernel.set_null(index))?;
                    self.span(0, 0);
                    Ok(())
                }
                _ => Ok(()),
            }
        }
    }

    /// # Safety
    ///
    /// The next parameter must be a slice of the region's elements.
    #[inline]
    unsafe fn slice(&mut self, region: &Region, len: usize) -> Result<()> {
        // An empty view may start just past the end, which is no valid pointer to a driver.
        let start = if len == 0 { 0 } else { region.range.start };
        let is_part = len > 0 && region.range.len() < region.allocation.bytes;
        // SAFETY: the caller's promise.
        unsafe {
            let offset = match region.storage().address() {
                None if is_part && !self.is_generated => {
                    let part = region.sub_buffer()?;
                    self.next(None, |kernel, index| kernel.set_storage(index, &part, 0))?;
                    self.sub_buffers.push(part);
                    0
                }
                None => self.memory(region, 0).map(|()| start)?,
                Some(_) => self.memory(region, start).map(|()| 0)?,
            };
            self.span(offset, len);
        }
        Ok(())
    }

    #[inline]
    fn span(&mut self, offset: usize, len: usize) {
        self.object.hidden.set_span(self.span, offset, len);
        self.span += 1;
    }

    /// # Safety
    ///
    /// As for the back end's `set_storage`.
    #[inline]
    unsafe fn memory(&mut self, region: &Region, offset: usize) -> Result<()> {
        // By the allocation's id, since a new allocation may get the handle or address of a freed one.
        let id = Some([region.allocation.id, offset as u64]);
        // SAFETY: the caller's promise.
        self.next(id, |kernel, index| unsafe { kernel.set_storage(index, region.storage(), offset) })
    }

    /// Sets the next parameter, unless it has the argument with this id already.
    #[inline(always)]
    fn next(
        &mut self,
        id: Option<ArgumentId>,
        set: impl FnOnce(&mut backend::Kernel, u32) -> Result<()>,
    ) -> Result<()> {
        let (index, KernelObject { kernel, arguments, .. }) = (self.index, &mut *self.object);
        self.index += 1;
        if id.is_none() || arguments[index] != id {
            // If the call fails, what the parameter holds is unknown.
            arguments[index] = None;
            set(kernel, index as u32)?;
            arguments[index] = id;
        }
        Ok(())
    }
}

/// The bytes of a value, if it is small enough.
///
/// # Safety
///
/// `data` must point to `size` initialised bytes.
#[inline]
unsafe fn id_of_value(data: *const c_void, size: usize) -> Option<ArgumentId> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { std::slice::from_raw_parts(data.cast::<u8>(), size) };
    // A copy of unknown length, read back as whole words, would stall the processor.
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte));
    let (low, high) = bytes.split_at(size.min(8));
    (high.len() <= 8).then(|| [word(low), word(high)])
}
