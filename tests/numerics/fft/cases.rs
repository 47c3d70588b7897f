//! Runs one transform of random numbers, and compares it.

use cl_numerics::prelude::*;
use cl_runtime::prelude::*;
use cl_runtime::{RemainingCheck, Result};
use rustfft::FftDirection::{Forward, Inverse};
use rustfft::FftNum;

use super::reference::{error, first_half, mirrored, transformed};
use crate::support::{device, queue};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Fft,
    Ifft,
    FftInPlace,
    IfftInPlace,
    Rfft,
    Irfft,
}

/// For what depends little on the driver. Those for CPUs take seconds to compile each program, so only
/// Intel's gets this work.
pub fn quick_queue() -> Queue {
    let info = device().info();
    if info.is_cpu() && info.vendor != Vendor::Intel { Device::host().queue().unwrap() } else { queue() }
}

pub fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

pub fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(setting("CL_TEST_SEED").unwrap_or(0))
}

/// Numbers that an `f32` holds exactly.
pub fn noise(len: usize) -> Vec<Complex<f64>> {
    let mut random = random();
    (0..len).map(|_| Complex::new(random.f32() - 0.5, random.f32() - 0.5)).map(cast).collect()
}

fn cast<From: Real, To: Real>(value: Complex<From>) -> Complex<To> {
    Complex::new(To::from_f64(value.re.to_f64()), To::from_f64(value.im.to_f64()))
}

pub fn cast_all<From: Real, To: Real>(values: &[Complex<From>]) -> Vec<Complex<To>> {
    values.iter().copied().map(cast).collect()
}

/// Asserts that the error in `f32` is at most twice that of `rustfft`, and in `f64` as many of its own last
/// bits. `shape` is that of the signal. Gives what the launches could not prove.
#[track_caller]
pub fn check<R: Real, const N: usize>(
    queue: &Queue,
    method: Method,
    shape: [usize; N],
    axes: &[usize],
) -> Vec<RemainingCheck> {
    let mut input = noise(shape.iter().product());
    match method {
        Method::Rfft => input.iter_mut().for_each(|value| value.im = 0.0),
        Method::Irfft => input = first_half(&input, &shape, axes[axes.len() - 1]),
        _ => {}
    }
    let mut found = Vec::new();
    let run = || on_device::<R, N>(queue, method, &cast_all(&input), shape, axes).map(|all| found = all);
    let unproved =
        queue.remaining_checks(run).unwrap_or_else(|error| panic!("{method:?} of {shape:?}: {error}"));

    let right = on_host::<f64>(method, &input, &shape, axes);
    let peer = error(&cast_all(&on_host::<f32>(method, &cast_all(&input), &shape, axes)), &right);
    // A few points may be transformed exactly by luck. In `f64` the reference has an error of its own.
    let in_last_bits = peer.max(2.5e-8) / f64::from(f32::EPSILON) * if R::BITS == 64 { 4.0 } else { 2.0 };
    let (error, allowed) = (error(&cast_all(&found), &right), in_last_bits * R::EPSILON.to_f64());
    assert!(
        error <= allowed,
        "{method:?} of {shape:?} along {axes:?} in f{}: {error:e} > {allowed:e}",
        R::BITS
    );
    unproved
}

fn halved<const N: usize>(mut shape: [usize; N], axes: &[usize]) -> [usize; N] {
    let last = &mut shape[axes[axes.len() - 1]];
    *last = *last / 2 + 1;
    shape
}

/// The output starts as NaN, so an element that is not written shows.
fn on_device<R: Real, const N: usize>(
    queue: &Queue,
    method: Method,
    input: &[Complex<R>],
    shape: [usize; N],
    axes: &[usize],
) -> Result<Vec<Complex<R>>> {
    let (nan, along) = (R::from_f64(f64::NAN), axes.iter().copied());
    let blank = |shape: [usize; N]| {
        queue.upload(&vec![Complex::new(nan, nan); shape.iter().product()])?.into_shape(shape)
    };
    let given = || queue.upload(input)?.into_shape(shape);
    let mut output = match method {
        Method::Fft | Method::Ifft => blank(shape),
        Method::FftInPlace | Method::IfftInPlace => given(),
        Method::Rfft => blank(halved(shape, axes)),
        Method::Irfft => queue.upload(input)?.into_shape(halved(shape, axes)),
    }?;
    match method {
        Method::Fft => queue.fft(&*given()?, &mut output, along)?,
        Method::Ifft => queue.ifft(&*given()?, &mut output, along)?,
        Method::FftInPlace => queue.fft_in_place(&mut output, along)?,
        Method::IfftInPlace => queue.ifft_in_place(&mut output, along)?,
        Method::Rfft => {
            let signal = queue.upload(&input.iter().map(|value| value.re).collect::<Vec<_>>())?;
            queue.rfft(&signal.into_shape(shape)?, &mut output, along)?;
        }
        Method::Irfft => {
            let mut signal = queue.upload(&vec![nan; shape.iter().product()])?.into_shape(shape)?;
            queue.irfft(&output, &mut signal, along)?;
            assert!(queue.download(output.flat())? == input, "the spectrum has changed");
            return Ok(queue
                .download(signal.flat())?
                .into_iter()
                .map(|re| Complex::new(re, R::ZERO))
                .collect());
        }
    }
    queue.download(output.flat())
}

fn on_host<R: FftNum>(
    method: Method,
    input: &[Complex<R>],
    shape: &[usize],
    axes: &[usize],
) -> Vec<Complex<R>> {
    match method {
        Method::Fft | Method::FftInPlace => transformed(input, shape, axes, Forward),
        Method::Ifft | Method::IfftInPlace => transformed(input, shape, axes, Inverse),
        Method::Rfft => first_half(&transformed(input, shape, axes, Forward), shape, axes[axes.len() - 1]),
        Method::Irfft => {
            let ((&last, others), mut half) = (axes.split_last().unwrap(), shape.to_vec());
            half[last] = shape[last] / 2 + 1;
            let whole = mirrored(&transformed(input, &half, others, Inverse), shape, last);
            transformed(&whole, shape, &[last], Inverse).into_iter().map(|value| value.re.into()).collect()
        }
    }
}
