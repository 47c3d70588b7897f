//! Runs a chain, for each way in which it can end. Those that combine its items are in `totals`.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use super::chains::Chain;
use super::kernels::compact::compact;
use super::kernels::each::for_each_index;
use super::kernels::histogram;
use super::kernels::pieces::places;
use super::runner::Runner;
use super::storable::Storable;

fn runner_of(chain: &impl Chain) -> Runner {
    Runner::new(chain.facts().queue)
}

pub fn collect<T: ClType>(mut chain: impl Chain<Item = T>) -> Result<Buffer<T>> {
    let runner = runner_of(&chain);
    // SAFETY: what is returned has been written in full, since both ways wait and give it up after a fault.
    let unfilled = |len| unsafe { runner.queue.uninit::<T>(len) };
    if !chain.facts().has_gaps {
        let mut output = unfilled(chain.length(&runner)?)?;
        chain.send(&runner, places(&mut output))?;
        return runner.queue.finish().map(|()| output);
    }
    chain.facts().require_repeatable("`collect` after `filter`")?;
    let (len, load) = chain.with_gaps(&runner)?;
    let (mut output, count) = compact(&runner, len, load, runner.can_spare::<T>(len), unfilled)?;
    let is_mostly_unused = count < output.len() / 4;
    output.truncate(count);
    if is_mostly_unused { runner.queue.duplicate(&output) } else { Ok(output) }
}

pub fn write_to<T: ClType>(mut chain: impl Chain<Item = T>, target: &mut DeviceSlice<T>) -> Result<usize> {
    let (runner, room) = (runner_of(&chain), target.len());
    let misfit = |items| {
        Error::argument("`write_to`", format!("there are {items} items, but the target has {room} elements"))
    };
    if !chain.facts().has_gaps {
        let len = chain.length(&runner)?;
        return if len == room {
            chain.send(&runner, places(target)).map(|()| len)
        } else {
            Err(misfit(len))
        };
    }
    chain.facts().require_repeatable("`write_to` after `filter`")?;
    let (len, load) = chain.with_gaps(&runner)?;
    let if_it_fits = |items| if items <= room { Ok(target) } else { Err(misfit(items)) };
    Ok(compact(&runner, len, load, len <= room, if_it_fits)?.1)
}

pub fn for_each<C: Chain>(mut chain: C, f: DeviceFn<'_, impl FnMut(C::Item)>) -> Result<()> {
    let runner = runner_of(&chain);
    if !chain.facts().has_gaps {
        return chain.send(&runner, device_fn!(move |_: usize, item: C::Item| (f)(item)));
    }
    let (len, load) = chain.with_gaps(&runner)?;
    let visit = device_fn!(move |index: usize| {
        if let Some(item) = (load)(index) {
            (f)(item)
        }
    });
    for_each_index(&runner, len, visit)
}

/// Runs a reduction that leaves its result on the device, and fetches that.
pub fn fetched<T: Storable>(
    queue: Queue,
    run: impl FnOnce(&mut DeviceSlice<T::Stored>) -> Result<()>,
) -> Result<T> {
    let mut result = queue.scratch(1)?;
    run(&mut result)?;
    Ok(T::unpack(queue.download(&result)?[0]))
}

pub fn histogram<T: Storable<Stored: Integer>>(
    mut chain: impl Chain<Item = T>,
    bins: usize,
) -> Result<Buffer<u64>> {
    let runner = runner_of(&chain);
    let (len, load) = chain.with_gaps(&runner)?;
    let load = device_fn!(move |index: usize| (load)(index).map(|item| u64::from_number(T::pack(item))));
    histogram::histogram(&runner, len, load, bins)
}
