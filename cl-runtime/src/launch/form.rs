//! Chooses between the two forms of a Rust kernel: the one with every check, and the one that needs a proof.
//!
//! The analysis takes far longer than a launch, so its verdicts are kept. Each covers a family of launches, and a
//! few multiplications show whether a new one belongs to it. With unchanged numbers not even those are needed.

use std::sync::Mutex;

use super::arg::{Arg, ArgKind};
use super::grid::Range;
use crate::cache::module::{CompiledKernel, ProvedKernel};
use crate::device::{Queue, RemainingCheck};
use crate::info::DeviceInfo;
use crate::ir::passes::bounds::{Obligations, Quantity, Verdict};
use crate::ir::{Number, SiteId};
use crate::sync::lock;

const MOST_VERDICTS: usize = 8;

/// The form of `kernel` that this launch runs.
///
/// # Safety
///
/// Each argument must have its parameter's kind and type.
#[inline]
pub(super) unsafe fn choose<'k>(
    queue: &Queue,
    kernel: &'k CompiledKernel,
    range: &Range,
    args: &[Arg<'_>],
) -> &'k CompiledKernel {
    if kernel.proved.is_none() && kernel.entry.checks.is_empty() {
        return kernel;
    }
    let (settings, launch) = (queue.check_settings(), Launch { range, args, device: queue.device().info() });
    let proved =
        kernel.proved.as_deref().filter(|proved| !settings.is_forced() && has_room(proved, kernel, range));
    let chosen = proved.filter(|proved| launch.is_proved(proved)).map_or(kernel, |proved| &proved.kernel);
    if settings.is_noting() {
        settings.note(launch.remaining_checks(chosen, proved));
    }
    chosen
}

/// The launch's limits were checked for the other form, which nearly always needs more.
#[inline]
fn has_room(proved: &ProvedKernel, checked: &CompiledKernel, range: &Range) -> bool {
    let most = proved.kernel.facts.max_work_group_size;
    most >= checked.facts.max_work_group_size
        || range.local.is_none_or(|local| local.iter().product::<usize>() <= most)
}

/// Only [`choose`] makes one, so its arguments are those of the kernel.
struct Launch<'a> {
    range: &'a Range,
    args: &'a [Arg<'a>],
    device: &'a DeviceInfo,
}

/// What is kept for one kernel.
#[derive(Default)]
struct Verdicts {
    /// The quantities of the last launch.
    values: Vec<i128>,
    /// The most recently used comes first, and covers `values`.
    known: Vec<Verdict>,
}

impl Launch<'_> {
    #[inline]
    fn is_proved(&self, proved: &ProvedKernel) -> bool {
        let state = proved.verdicts.get_or_init(|| Box::new(Mutex::<Verdicts>::default()));
        let mut verdicts =
            lock::<Verdicts>(state.downcast_ref().expect("only this function fills a kernel's verdicts"));
        let quantities = proved.obligations.quantities();
        verdicts.values.resize(quantities.len(), 0);
        let mut is_same = !verdicts.known.is_empty();
        for (last, quantity) in verdicts.values.iter_mut().zip(quantities) {
            let value = self.value(*quantity);
            is_same &= std::mem::replace(last, value) == value;
        }
        if !is_same {
            verdicts.bring_up(&proved.obligations);
        }
        verdicts.known[0].is_proved
    }

    #[inline]
    fn value(&self, quantity: Quantity) -> i128 {
        let Self { range, args, device } = self;
        let size = |axis: usize| range.seen[axis];
        let number = match quantity {
            Quantity::GridOffset(axis) => range.offset().map_or(0, |offset| offset[axis]),
            Quantity::GridSize(axis) => size(axis),
            Quantity::SmallestGroup(axis) => range.local.map_or(1, |local| local[axis]),
            Quantity::LargestGroup(axis) => match range.local {
                Some(local) => local[axis],
                None => size(axis)
                    .min(device.max_work_item_sizes[axis].max(device.launch_quirks().largest_work_group)),
            },
            Quantity::Length(argument) => match args[argument].kind {
                ArgKind::Slice { len, .. } | ArgKind::Local { len, .. } => len,
                _ => 0,
            },
            Quantity::Presence(argument) => usize::from(!matches!(args[argument].kind, ArgKind::Null)),
            Quantity::Integer { argument, offset, ty } => {
                // SAFETY: the quantity was found in the parameter's type, which the argument has.
                let bits = unsafe { args[argument].unsigned_at(offset, ty.bits() as usize / 8) };
                return Number::wrapping(ty, bits.into()).whole();
            }
        };
        number as i128
    }

    #[cold]
    fn remaining_checks(
        &self,
        chosen: &CompiledKernel,
        proved: Option<&ProvedKernel>,
    ) -> impl Iterator<Item = RemainingCheck> {
        let unproved: Vec<SiteId> = proved.filter(|_| chosen.proved.is_some()).map_or(Vec::new(), |proved| {
            let values: Vec<_> =
                proved.obligations.quantities().iter().map(|quantity| self.value(*quantity)).collect();
            proved.obligations.unproved_checks(&values)
        });
        let checks = &chosen.entry.checks;
        checks.iter().map(move |(_, line)| RemainingCheck {
            kernel: chosen.name.to_string(),
            file: line.file.to_owned(),
            line: line.number,
            spoils_proof: checks.iter().any(|(site, other)| other == line && unproved.contains(site)),
        })
    }
}

impl Verdicts {
    /// Puts first a verdict that covers `values`.
    fn bring_up(&mut self, obligations: &Obligations) {
        let Self { values, known } = self;
        // A failure only suggests that its family fails, so the proofs are asked first.
        let mut find = |is_proved| {
            known.iter().position(|verdict| verdict.is_proved == is_proved && verdict.covers(values))
        };
        match find(true).or_else(|| find(false)) {
            Some(0) => {}
            Some(index) => known[..=index].rotate_right(1),
            None => {
                // Should the analysis panic, no verdict may seem to cover these values.
                let older = std::mem::take(known);
                let verdict = obligations.verdict(values);
                values.reserve(verdict.room_needed());
                *known = [verdict].into_iter().chain(older).take(MOST_VERDICTS).collect();
            }
        }
    }
}
