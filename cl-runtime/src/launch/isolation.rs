//! Gives each view a buffer of its own for one launch, so that a simulator sees an access beyond the view's
//! ends.
//!
//! The view is copied in before the launch and, if it is writable, back afterwards. The caller holds the
//! records of the real buffers throughout, so to other queues the three steps are one command.

use super::arg::{Arg, ArgKind};
use crate::backend::ops::*;
use crate::device::Queue;
use crate::device::allocation::{Access, Region};
use crate::error::Result;
use crate::info::MemoryKind;

#[cold]
pub(super) fn with_views_apart(
    queue: &Queue,
    args: &[Arg<'_>],
    enqueue: &dyn Fn(&[Arg<'_>]) -> Result<()>,
) -> Result<()> {
    if args.iter().all(|arg| view_in(arg).is_none()) {
        return enqueue(args);
    }
    let stand_ins = args.iter().map(|arg| stand_in(queue, arg, args)).collect::<Result<Vec<_>>>()?;
    let replaced = args.iter().zip(&stand_ins).map(|(arg, stand_in)| match (arg.kind, stand_in) {
        (ArgKind::Slice { access, len, of, .. }, Some(region)) => {
            Arg { kind: ArgKind::Slice { region, access, len, of }, space: arg.space }
        }
        (kind, _) => Arg { kind, space: arg.space },
    });
    enqueue(&replaced.collect::<Vec<_>>())?;
    for (arg, stand_in) in args.iter().zip(&stand_ins) {
        if let (ArgKind::Slice { region, access: Access::Write, .. }, Some(stand_in)) = (arg.kind, stand_in) {
            copy(queue, stand_in, region)?;
        }
    }
    Ok(())
}

/// The argument's region, if it is a part of an ordinary buffer.
fn view_in<'a>(arg: &Arg<'a>) -> Option<&'a Region> {
    let ArgKind::Slice { region, .. } = arg.kind else { return None };
    (!arg.is_pointer() && region.range.len() < region.allocation.bytes).then_some(region)
}

/// Whether the kernel may write some of `view` through one argument and use it through another. Copies would
/// hide that.
fn is_aliased(view: &Region, args: &[Arg<'_>]) -> bool {
    let uses = args.iter().filter_map(|arg| match arg.kind {
        ArgKind::Slice { region, access, .. } if region.overlaps(view) => Some(access),
        _ => None,
    });
    uses.clone().count() > 1 && uses.max() == Some(Access::Write)
}

fn stand_in(queue: &Queue, arg: &Arg<'_>, args: &[Arg<'_>]) -> Result<Option<Region>> {
    let Some(view) = view_in(arg).filter(|view| !is_aliased(view, args)) else { return Ok(None) };
    let stand_in = Region::uninitialised(queue.device(), MemoryKind::Buffer, view.range.len())?;
    copy(queue, view, &stand_in)?;
    Ok(Some(stand_in))
}

fn copy(queue: &Queue, from: &Region, to: &Region) -> Result<()> {
    if !from.range.is_empty() {
        // SAFETY: the regions are equally long, in bounds, and in different buffers, which the driver keeps
        // alive.
        unsafe {
            queue.driver_queue().commands()?.copy(
                from.storage(),
                from.range.clone(),
                to.storage(),
                to.range.start,
            )
        }?;
    }
    Ok(())
}
