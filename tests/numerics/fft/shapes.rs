//! Several axes, windows, empty batches, and what a repeated call costs.

use cl_numerics::prelude::*;
use cl_runtime::{Device, Result};

use super::cases::Method::*;
use super::cases::{cast_all, check, noise, quick_queue};

#[test]
fn real_signals_are_halved_along_the_last_axis_that_is_given() {
    check::<f32, 3>(&quick_queue(), Rfft, [5, 4, 6], &[1, 0]);
    check::<f32, 3>(&quick_queue(), Irfft, [5, 4, 6], &[1, 0]);
}

#[test]
fn several_axes_are_transformed_and_the_others_are_a_batch() {
    check::<f32, 4>(&quick_queue(), Fft, [4, 3, 1, 4], &[3, 2, 0]);
    check::<f32, 2>(&quick_queue(), Ifft, [4, 3], &[]);
}

#[test]
fn a_window_is_transformed_and_its_surroundings_are_kept() -> Result<()> {
    let (queue, ranges) = (quick_queue(), [1..4, 2..6]);
    let values = cast_all::<f64, f32>(&noise(5 * 7));
    let mut whole = queue.upload(&values)?.into_shape([5, 7])?;
    let packed = queue.upload(&queue.download_shaped(&whole.window(ranges.clone())?)?)?.into_shape([3, 4])?;
    let [mut right, mut found] = [queue.zeros_shaped([3, 4])?, queue.zeros_shaped([3, 4])?];
    queue.fft(&packed, &mut right, [1])?;
    queue.fft(&whole.window(ranges.clone())?, &mut found, [1])?;
    assert_eq!(queue.download(found.flat())?, queue.download(right.flat())?);

    queue.fft(&packed, &mut whole.window_mut(ranges.clone())?, [1])?;
    assert_eq!(queue.download_shaped(&whole.window(ranges.clone())?)?, queue.download(right.flat())?);
    queue.ifft_in_place(&mut whole.window_mut(ranges)?, [1])?;
    for (index, (found, old)) in queue.download(whole.flat())?.into_iter().zip(values).enumerate() {
        let is_inside = (1..4).contains(&(index / 7)) && (2..6).contains(&(index % 7));
        assert!((found - old).norm() <= if is_inside { 1e-6 } else { 0.0 }, "element {index}");
    }
    Ok(())
}

#[test]
fn a_nan_spoils_its_own_line_alone() -> Result<()> {
    let (queue, mut values) = (quick_queue(), [Complex::new(1.0f32, 0.0); 12]);
    values[6].re = f32::NAN;
    let mut spectra = queue.zeros_shaped([3, 4])?;
    queue.fft(&queue.upload(&values)?.into_shape([3, 4])?, &mut spectra, [1])?;
    for (index, value) in queue.download(spectra.flat())?.into_iter().enumerate() {
        assert_eq!(value.is_nan(), index / 4 == 1, "element {index}");
    }
    Ok(())
}

#[test]
fn an_empty_batch_does_nothing() -> Result<()> {
    let queue = quick_queue().device().profiling_queue()?;
    let mut signals = queue.zeros::<f32>(0)?.into_shape([0, 8])?;
    let mut spectra = queue.zeros_shaped([0, 5])?;
    queue.take_profile()?;
    queue.rfft(&signals, &mut spectra, [1])?;
    queue.fft_in_place(&mut spectra, [1])?;
    queue.irfft(&spectra, &mut signals, [1])?;
    assert!(queue.take_profile()?.entries().is_empty());
    Ok(())
}

#[test]
fn a_repeated_call_only_launches_until_the_plans_are_released() -> Result<()> {
    let queue = Device::host().separate().profiling_queue()?;
    let mut values = queue.zeros::<Complex<f32>>(12)?.into_shape([3, 4])?;
    let mut uploads = || {
        queue.take_profile()?;
        queue.fft_in_place(&mut values, [1])?;
        queue.take_profile().map(|profile| profile.entries().iter().any(|entry| entry.variant.is_none()))
    };
    assert!(uploads()?);
    let built = queue.device().cache_stats();
    assert!(!uploads()?);
    queue.release_fft_plans();
    assert!(uploads()?);
    assert_eq!(queue.device().cache_stats().compiles, built.compiles);
    Ok(())
}
