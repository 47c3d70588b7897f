//! The ends of a chain that combine its items into one.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use super::chains::Chain;
use super::ends::fetched;
use super::halves::return_for_halves;
use super::kernels::constant::with_constant;
use super::kernels::each::for_each_index;
use super::kernels::pieces::{elements, places};
use super::kernels::reduce;
use super::keys::{SortKey, precedes};
use super::runner::Runner;
use super::storable::{Storable, Summable, on_stored};

fn check_single<V: ClType>(result: &DeviceSlice<V>) -> Result<()> {
    if result.len() == 1 {
        return Ok(());
    }
    let problem = format!("it has {} elements, but must have one; take a slice", result.len());
    Err(Error::argument("the target of a reduction", problem))
}

/// Combines `first` and the items. `first` counts once, and need not be an identity.
pub fn reduce_to<T: Storable, const IN_ORDER: bool>(
    mut chain: impl Chain<Item = T>,
    (first, op): (T, DeviceFn<'_, impl Fn(T, T) -> T>),
    result: &mut DeviceSlice<T::Stored>,
) -> Result<()> {
    check_single(result)?;
    let (runner, first, op) = (Runner::new(chain.facts().queue), T::pack(first), on_stored(op));
    if IN_ORDER && !chain.facts().has_gaps {
        let (len, load) = chain.numbered(&runner)?;
        let load = device_fn!(move |index: usize| T::pack((load)(index)));
        return reduce::reduce::<_, true>(&runner, len, load, (first, &op), result);
    }
    let (len, load) = chain.with_gaps(&runner)?;
    if len == 0 {
        return runner.queue.fill(result, first);
    }
    let load = device_fn!(move |index: usize| (load)(index).map(|item| T::pack(item)));
    with_constant!(runner, first, T::Stored, |first| {
        reduce::reduce_with_gaps::<_, IN_ORDER>(&runner, len, load, (&first, &op), result)
    })
}

pub fn sum_to<T: Summable>(
    mut chain: impl Chain<Item = T>,
    result: &mut DeviceSlice<T::Stored>,
) -> Result<()> {
    return_for_halves!(T, |halves| sum_in_f32(chain, (halves.widening(), halves.narrowing()), result));
    let add = device_fn!(|a: T, b: T| T::sum_of(a, b));
    // A struct's default is the user's own, and may not be zero.
    if !T::Stored::layout().is_numeric() {
        return reduce_to::<T, false>(chain, (T::default(), add), result);
    }
    check_single(result)?;
    let (runner, zero) = (Runner::new(chain.facts().queue), T::pack(T::default()));
    let (len, load) = chain.with_gaps(&runner)?;
    let load = device_fn!(move |index: usize| (load)(index).map_or(zero, |item| T::pack(item)));
    reduce::reduce::<_, false>(&runner, len, load, (zero, &on_stored(add)), result)
}

fn sum_in_f32<T: Storable>(
    mut chain: impl Chain<Item = T>,
    (widen, narrow): (DeviceFn<'_, impl Fn(T) -> f32>, DeviceFn<'_, impl Fn(f32) -> T>),
    result: &mut DeviceSlice<T::Stored>,
) -> Result<()> {
    check_single(result)?;
    let runner = Runner::new(chain.facts().queue);
    let ((len, load), mut total) = (chain.with_gaps(&runner)?, runner.queue.scratch(1)?);
    let load =
        device_fn!(move |index: usize| if let Some(item) = (load)(index) { (widen)(item) } else { 0.0 });
    reduce::reduce::<f32, false>(&runner, len, load, (0.0, &device_fn!(|a: f32, b: f32| a + b)), &mut total)?;
    let (total, store) = (elements(&total), places(result));
    for_each_index(
        &runner,
        1,
        device_fn!(move |index: usize| (store)(index, T::pack((narrow)((total)(index))))),
    )
}

/// The first item with the least key, or the last with the greatest.
pub fn extreme<T: Storable, K: Storable<Stored: SortKey>, const IS_MAX: bool>(
    chain: impl Chain<Item = T>,
    key: DeviceFn<'_, impl Fn(&T) -> K>,
) -> Result<Option<T>> {
    // A rank that fits in a word is worked out once, and not at each comparison.
    if const { K::Stored::RANK_BITS <= 64 } {
        let rank = device_fn!(move |item: &T| <K::Stored>::rank_from(K::pack((key)(item)), 0));
        extreme_by::<T, u64, IS_MAX>(chain, rank)
    } else {
        extreme_by::<T, K::Stored, IS_MAX>(chain, device_fn!(move |item: &T| K::pack((key)(item))))
    }
}

fn extreme_by<T: Storable, K: SortKey, const IS_MAX: bool>(
    mut chain: impl Chain<Item = T>,
    key: DeviceFn<'_, impl Fn(&T) -> K>,
) -> Result<Option<T>> {
    /// A key, a place that breaks ties, and the item. No two are equal, so the order of combining does not
    /// matter.
    type Candidate<K, S> = (K, u64, S);
    const NOWHERE: u64 = u64::MAX;

    let runner = Runner::new(chain.facts().queue);
    // SAFETY: zeros are a valid `ClType`.
    let nothing =
        unsafe { Candidate::<K, T::Stored>::pack((std::mem::zeroed(), NOWHERE, std::mem::zeroed())) };
    let (len, load) = chain.with_gaps(&runner)?;
    if len == 0 {
        return runner.queue.finish().map(|()| None);
    }
    let better = on_stored(device_fn!(|a: Candidate<K, T::Stored>, b: Candidate<K, T::Stored>| {
        let wins = if IS_MAX { precedes(b.0, a.0, b.1 < a.1) } else { precedes(a.0, b.0, a.1 < b.1) };
        if b.1 == NOWHERE || a.1 != NOWHERE && wins { a } else { b }
    }));
    let (_, place, item) =
        with_constant!(runner, nothing, <Candidate<K, T::Stored> as Storable>::Stored, |nothing| {
            let gap = nothing.by_ref();
            let candidates = device_fn!(move |index: usize| match (load)(index) {
                Some(item) => Candidate::<K, T::Stored>::pack(((key)(&item), index as u64, T::pack(item))),
                None => (gap)(),
            });
            fetched::<Candidate<K, T::Stored>>(runner.queue.clone(), |result| {
                reduce::reduce_by_levels::<_, false>(&runner, len, candidates, (&nothing, &better), result)
            })?
        });
    Ok((place != NOWHERE).then(|| T::unpack(item)))
}
