//! One use of each of the algorithms' kernels, with the strategy and the tiles that the library picks for the
//! device.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::queue;

/// Enough for several tiles, so that every pass is needed.
const LEN: usize = 1 << 18;

#[test]
fn reductions() -> Result<()> {
    let queue = queue();
    let values = queue.zeros::<f32>(LEN)?;
    queue.iter(&values).sum()?;
    queue.iter(&values).enumerate().max_by_key(device_fn!(|(_, x)| *x))?;
    queue.iter(&queue.zeros::<Uint4>(LEN)?).reduce(Uint4::splat(0), device_fn!(|a, b| a.max(b)))?;
    queue.range(0..LEN).map(device_fn!(|i| i % 100)).histogram(100)?;
    Ok(())
}

#[test]
fn scans_and_filters() -> Result<()> {
    let queue = queue();
    let (narrow, wide) = (queue.zeros::<u32>(LEN)?, queue.zeros::<u64>(LEN)?);
    queue.iter(&narrow).inclusive_scan(device_fn!(|a, b| a + b)).collect()?;
    queue.iter(&wide).exclusive_scan(0, device_fn!(|a, b| a + b)).collect()?;
    queue.iter(&narrow).filter(device_fn!(|x| *x > 1)).collect()?;
    Ok(())
}

#[test]
fn sorts() -> Result<()> {
    let queue = queue();
    queue.sort(&mut queue.zeros::<f32>(LEN)?)?;
    queue.sort_pairs(&mut queue.zeros::<u64>(LEN)?, &mut queue.zeros::<u32>(LEN)?)
}

#[test]
fn random_numbers() -> Result<()> {
    let queue = queue();
    let draw = device_fn!(|i: usize| {
        let mut random = Rng::new(1, i as u64);
        random.normal::<f32>() + random.uniform::<f32>() + random.below(6) as f32
    });
    queue.range(0..LEN).map(draw).collect().map(drop)
}
