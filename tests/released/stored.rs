//! A cache folder and a bundle as the release wrote them, used by a program of today.
//!
//! A binary serves only the device and driver that made it. These are Oclgrind's, whose simulated device is
//! the same on every machine. For the drivers whose device is the host's processor, see `keys`.

use std::fs;

use cl_runtime::prelude::*;
use cl_runtime::{Bundle, Result};

use crate::samples::{copy_of_cache, is_samples_device, path, should_record};
use crate::support::{cached_in, device, offers};

const LEN: usize = 48;

kernel_variant! {
    #[flags("-cl-mad-enable")]
    pub struct Stretch<R: Real> {
        #[values(2, 4, 8)]
        group: usize = 4,
        offset: R = 0.5,
    }

    unsafe extern "OpenCL" {
        #[work_group(group)]
        safe fn stretch(factor: R, values: &mut [R]) {
            "size_t i = get_global_id(0); if (i < values_len) values[i] = values[i] * factor + OFFSET;"
        }
    }
}

/// Not the default, which `lookup` gives when it finds nothing.
fn winner() -> Stretch<f32> {
    Stretch::default().with_group(8)
}

/// Whether the samples are for the device under test. If they are to be recorded, this does it.
fn has_samples() -> bool {
    let is_their_device = is_samples_device();
    if is_their_device {
        static RECORDING: std::sync::Once = std::sync::Once::new();
        RECORDING.call_once(|| record().unwrap());
    }
    offers("released-binaries", is_their_device)
}

fn record() -> Result<()> {
    if !should_record(&path("stored")) {
        return Ok(());
    }
    let device = cached_in(&path("stored/cache"));
    assert_runs(&device)?;
    let mut bundle = Bundle::new();
    bundle.add(&device, &winner())?;
    bundle.save(path("stored/kernels.bundle"))?;
    let mut values = device.queue()?.upload(&[1.0; LEN])?;
    let tuner = Tuner::new(&device, Stretch::default(), LEN).filter(|variant| *variant == winner());
    tuner.run(&mut values, |variant, queue, len, values| variant.stretch(queue, len, 3.0, values)).map(drop)
}

/// The launch goes through a view, so an old binary must also get its hidden offset and length as it expects.
fn assert_runs(device: &Device) -> Result<()> {
    let queue = device.queue()?;
    let mut values = queue.upload(&[1.0, 2.0, 3.0, 4.0])?;
    winner().stretch(&queue, 4, 10.0, &mut values.slice_mut(1..3)?)?;
    assert_eq!(queue.download(&values)?, [1.0, 20.5, 30.5, 4.0]);
    Ok(())
}

#[test]
fn a_cache_entry_serves_with_no_compile() -> Result<()> {
    if !has_samples() {
        return Ok(());
    }
    let cache = copy_of_cache(&path("stored/cache"));
    let device = cached_in(cache.path());
    assert_runs(&device)?;
    assert_eq!((device.cache_stats().disk_hits, device.cache_stats().compiles), (1, 0));
    Ok(())
}

#[test]
fn a_bundle_serves_with_no_compile() -> Result<()> {
    if !has_samples() {
        return Ok(());
    }
    let device = device().separate();
    // SAFETY: the release wrote this bundle from the declaration above.
    assert_eq!(unsafe { device.load_bundle(&Bundle::open(path("stored/kernels.bundle"))?) }, 1);
    assert_runs(&device)?;
    assert_eq!((device.cache_stats().bundle_hits, device.cache_stats().compiles), (1, 0));
    Ok(())
}

#[test]
fn a_winner_serves_with_no_search() -> Result<()> {
    if !has_samples() {
        return Ok(());
    }
    let cache = copy_of_cache(&path("stored/cache"));
    let device = cached_in(cache.path());
    let tuner = || Tuner::new(&device, Stretch::default(), LEN);
    assert_eq!(tuner().lookup()?, winner());

    let mut values = device.queue()?.upload(&[1.0f32; LEN])?;
    let same_search = tuner().filter(|variant| *variant == winner());
    let tuning = same_search.run(&mut values, |_, _, _, _| panic!("the stored search was made again"))?;
    assert_eq!((tuning.winner, device.cache_stats().compiles), (winner(), 0));
    Ok(())
}

#[test]
fn a_shipped_winner_serves() -> Result<()> {
    if !has_samples() {
        return Ok(());
    }
    let file = fs::read_dir(path("stored/cache/tuning")).unwrap().next().unwrap().unwrap();
    let text = fs::read_to_string(file.path()).unwrap();
    assert_eq!(Tuner::new(device(), Stretch::default(), LEN).shipped(&text).lookup()?, winner());
    Ok(())
}
