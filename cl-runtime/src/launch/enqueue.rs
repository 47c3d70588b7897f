//! The steps of one launch: check, choose the form, order among the queues, set the arguments, enqueue.
//!
//! Locks are always taken in this order: the buffers' records, the program's turn, the kernel's objects, the
//! queue's log.

use std::cell::Cell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::arg::{Arg, ArgKind, INLINE_ARGUMENTS};
use super::form::Choice;
use super::grid::{Grid, Range, check_kernel_limit};
use super::inspection::inspected;
use super::watching::{Watched, Watcher};
use super::{bind, checks, isolation};
use crate::backend::ops::*;
use crate::backend::{Active, Backend, Refusal, check_not_forked};
use crate::cache::background;
use crate::cache::kernel::{CompiledKernel, DeclaredKernel, KernelOutline};
use crate::cache::kernel_objects::KernelObject;
use crate::cache::module::Module;
use crate::device::Queue;
use crate::error::{Error, Result};
use crate::info::DeviceInfo;
use crate::memory::ordering::{Enqueued, INLINE_USES, ordered};
use crate::queueing::{LogTurn, LoggedLaunch};
use crate::source::ParamKind;
use crate::sync::lock;

/// # Safety
///
/// Each argument must have its parameter's kind and type, or be absent, and the kernel must be sound to run
/// with them on this grid.
pub(crate) unsafe fn launch(
    queue: &Queue,
    module: &Module,
    kernel: &DeclaredKernel,
    grid: Grid,
    args: &[Arg<'_>],
) -> Result<()> {
    check_not_forked()?;
    let (module, kernel) = match queue.watch_setting().inspection() {
        Some(inspection) => inspected(queue, inspection, (module, kernel))?,
        None => (module, kernel),
    };
    let declaration = &kernel.checked.expected.declaration;
    let used: SmallVec<[_; INLINE_ARGUMENTS]>;
    let args = if declaration.has_unused_fields {
        let passed = declaration.params.iter().zip(args).map(|(param, arg)| match param.kind {
            ParamKind::Absent => Arg::new(ArgKind::Absent),
            _ => Arg { ..*arg },
        });
        used = passed.collect();
        &used
    } else {
        args
    };
    // SAFETY: the caller's promise.
    let (choice, watcher) = (unsafe { Choice::new(queue, grid, args) }, Watcher::new(queue, module, kernel));
    let run_if_watched = |watcher: &Watcher<'_>, range: &Range| {
        // SAFETY: the caller's promise.
        unsafe { run_watched(queue, watcher.watched(&choice, range)?, args) }
    };
    // A kernel whose launches are all watched never needs its plain forms.
    let mut tried_group = None;
    if let Some(watcher) = &watcher
        && let Some(range) = &choice.range_before_any_build(kernel)
    {
        if let Some(outcome) = run_if_watched(watcher, range) {
            return outcome;
        }
        tried_group = Some(range.local);
    }
    // The range is borrowed where it lies, since moving it about is a tenth of our part of a launch.
    let chosen = choice.make(module, kernel);
    let Ok((form, Some(range))) = &chosen else { return chosen.map(drop) };
    if let Some(watcher) = &watcher
        && tried_group != Some(range.local)
        && let Some(outcome) = run_if_watched(watcher, range)
    {
        return outcome;
    }
    // SAFETY: the caller's promise.
    unsafe { run(queue, form, range, args) }
}

/// `None` if the device has no room for the watched form, so that nothing has run.
///
/// # Safety
///
/// As for [`launch`].
#[cold]
unsafe fn run_watched(queue: &Queue, watched: Watched<'_>, args: &[Arg<'_>]) -> Option<Result<()>> {
    let Watched { form, range, mut shadow, is_lasting } = watched;
    let own = args.iter().map(|arg| Arg { ..*arg });
    let args: Vec<_> = own.chain([Arg::slice_mut(shadow.words())]).collect();
    // SAFETY: the caller's promise. The watched form differs only in its last parameter, and stays inside the
    // shadow that was planned for this range.
    let outcome = unsafe { run(queue, form, &range, &args) };
    if is_lasting {
        shadow.keep_for(queue);
    }
    match &outcome {
        Err(error) if matches!(error, Error::Limit { .. }) || Active::refusal(error).is_some() => {
            tracing::warn!(%error, "{} is not watched for races", **form);
            None
        }
        _ => Some(outcome),
    }
}

/// # Safety
///
/// As for [`launch`].
#[inline]
unsafe fn run(queue: &Queue, kernel: &CompiledKernel, range: &Range, args: &[Arg<'_>]) -> Result<()> {
    let device = queue.device();
    let mut uses = SmallVec::<[_; INLINE_USES]>::new();
    for arg in args {
        arg.for_each_use(|used| {
            uses.push(used);
            Ok(())
        })?;
    }
    // SAFETY: the caller's promise.
    let enqueue_with = |args: &[Arg<'_>]| unsafe { enqueue(queue, kernel, range, args) };
    let enqueue = || {
        // An atomic addition of halves takes whole words, so it may reach just past its view.
        let launch = if device.info().driver_quirks().checks_only_whole_buffers && !kernel.entry.adds_halves {
            let launch = Cell::new(None);
            isolation::with_views_apart(queue, args, &|args| {
                enqueue_with(args).map(|made| launch.set(made))
            })?;
            launch.into_inner()
        } else {
            enqueue_with(args)?
        };
        Ok(((), Enqueued { end: queue.driver_queue().now(), launch, replaces_contents: false }))
    };
    ordered(queue, &mut uses, enqueue).map_err(|error| explain(error, range, kernel, args, device.info()))?;
    queue.watchdog().patience().map_or(Ok(()), |patience| queue.finish_within(patience, &**kernel))
}

/// Gives the launch's place in the queue's log, if the kernel can fault or print.
///
/// # Safety
///
/// As for [`launch`].
#[inline]
unsafe fn enqueue<'q>(
    queue: &'q Queue,
    kernel: &CompiledKernel,
    range: &Range,
    args: &[Arg<'_>],
) -> Result<Option<LoggedLaunch<'q>>> {
    let (built, driver_queue) = (&kernel.built, queue.driver_queue());
    let create = || KernelObject::new(&built.program, &kernel.declaration, &kernel.entry);
    // What a kernel object is told about indirect memory cannot be taken back, so it serves once.
    let mut single_use = if args.iter().any(Arg::is_indirect) { Some(create()?) } else { None };

    let _turn = built.program.launch_turn(driver_queue.backend());
    let mut objects = lock(&kernel.objects);
    let is_first = !std::mem::replace(&mut objects.has_run, true);
    let first_launches = built.first_launches.as_ref().filter(|launches| is_first && launches.is_open());
    let object = match &mut single_use {
        Some(object) => object,
        None => objects.for_pointers((0..args.len()).filter(|index| args[*index].is_pointer()), create)?,
    };
    let log = match &kernel.entry.messages {
        Some(messages) => {
            let log = driver_queue.log_turn(queue.device().context()?, messages)?;
            object.hidden.number_launch(messages, log.short_number());
            Some(log)
        }
        None => None,
    };
    object.hidden.set_grid_ends(range.ends());
    // SAFETY: the caller's promise.
    let sub_buffers = unsafe { bind::arguments(object, queue, &kernel.declaration, args, log.as_ref()) }?;
    let wants_event = queue.is_profiling() || first_launches.is_some();
    let target = if wants_event { driver_queue.commands()? } else { driver_queue.backend() };
    // SAFETY: the caller's promise. The arguments are set, and the sub-buffers are still held.
    let event = unsafe {
        object.kernel.enqueue(target, range.offset(), range.global(), range.local.as_ref(), wants_event)
    }?;
    let launch = log.map(LogTurn::end);
    if !sub_buffers.is_empty() && queue.device().info().driver_quirks().crashes_on_kept_sub_buffers {
        driver_queue.finish()?;
    }
    if is_first {
        background::guard_exit();
    }
    let Some(event) = event.map(Arc::new) else { return Ok(launch) };
    queue.record_launch(&kernel.name, &kernel.program, &event);
    if let Some(first_launches) = first_launches {
        first_launches.add(event);
        queue.flush()?;
    }
    Ok(launch)
}

/// Names the kernel in a launch's error, and the limit behind it if there is one.
///
/// These limits are not checked beforehand, because some drivers run well beyond them.
#[cold]
fn explain(
    error: Error,
    range: &Range,
    kernel: &KernelOutline,
    args: &[Arg<'_>],
    device: &DeviceInfo,
) -> Error {
    if Active::refusal(&error) == Some(Refusal::LaunchSize) {
        let group = range.local.map_or(Ok(()), |local| check_kernel_limit(local, kernel));
        if let Err(limit) = group.and_then(|()| checks::constants_together(kernel, args, device)) {
            return limit;
        }
    }
    match error {
        Error::Argument { subject, problem, .. } => {
            Error::argument(format_args!("{subject}, given to {kernel}"), problem)
        }
        other => other.during(format_args!("launching {kernel}")),
    }
}
