//! The algorithms: a user's closure is watched as the user's build has it, and the library's own kernels only
//! on request.

use cl_runtime::Result;
use cl_runtime::algorithms::with_strategy;
use cl_runtime::prelude::*;

use crate::support::{device, queue, strategies};
use crate::{IS_DEBUG, assert_no_alarm, fresh_device, race_in, race_of};

#[test]
fn a_closure_that_writes_what_it_captures_is_watched() -> Result<()> {
    let queue = queue();
    let (keys, mut counts) = (queue.upload(&[1u32, 0, 1])?, queue.zeros::<u32>(2)?);
    let mut count = || {
        queue.iter(&keys).for_each(device_fn!(|key| counts[key as usize] += 1))?;
        queue.finish()
    };
    let fault = race_in(&mut count);
    assert!(fault.message.starts_with("a race on `counts[1]`") && fault.file == file!(), "{fault}");
    assert_eq!(race_of(count()).is_some(), IS_DEBUG);

    queue.watch(true);
    let numbered = queue.iter(&keys).enumerate();
    assert_no_alarm(|| {
        numbered.for_each(device_fn!(
            #[racy]
            |(i, key)| counts[key as usize] = i as u32
        ))
    });
    assert_eq!(queue.download(&counts)?[0], 1);
    Ok(())
}

fn use_each_algorithm(queue: &Queue) -> Result<()> {
    let len = if device().info().vendor == Vendor::Oclgrind { 300 } else { 9000 };
    let values = Vec::from_iter((0..len).map(|i| (37 * i + 11) % len));
    let mut keys = queue.upload(&values)?;
    assert_eq!(queue.iter(&keys).sum()?, values.iter().sum::<u32>());
    let sums = queue.iter(&keys).inclusive_scan(device_fn!(|a, b| a + b)).collect()?;
    assert_eq!(queue.download(&sums)?.last(), Some(&values.iter().sum::<u32>()));
    let odd = queue.iter(&keys).filter(device_fn!(|key| *key % 2 == 1)).collect()?;
    assert_eq!(odd.len(), values.len() / 2);
    let bins = queue.iter(&keys).map(device_fn!(|key| key as usize % 4)).histogram(4)?;
    assert_eq!(queue.download(&bins)?, [u64::from(len / 4); 4]);
    queue.sort(&mut keys)?;
    assert_eq!(queue.download(&keys)?, Vec::from_iter(0u32..len));
    Ok(())
}

#[test]
fn the_algorithms_cost_users_no_watching() -> Result<()> {
    let (device, dump) = (fresh_device(), tempfile::tempdir().unwrap());
    device.configure_cache(|cache| cache.dump_directory = Some(dump.path().into()));
    let queue = device.queue()?;
    // Its places come from data, so no proof covers it.
    queue.sort(&mut queue.upload(&[3u8, 1, 2])?)?;
    let texts = std::fs::read_dir(dump.path()).unwrap().map(|file| std::fs::read_to_string(file?.path()));
    let texts: Vec<String> = texts.map(std::io::Result::unwrap).collect();
    assert!(!texts.is_empty() && texts.iter().all(|text| !text.contains("clrs_watch")));
    Ok(())
}

#[test]
fn the_algorithms_have_no_race() {
    let queue = queue();
    queue.watch(true);
    for strategy in strategies() {
        // SAFETY: the sub-groups of these devices have 32 consecutive items.
        assert_no_alarm(|| unsafe { with_strategy(strategy, || use_each_algorithm(&queue)) });
    }
}
