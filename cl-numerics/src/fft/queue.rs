//! The methods that a queue gets.

use std::time::Duration;

use cl_runtime::prelude::*;
use cl_runtime::{NdDeviceSlice, Result};
use num_complex::Complex;

use super::kernels::Pair;
use super::launch::Direction::{self, Forward, Inverse};
use super::shapes::{Call, reading, writing};
use super::{axes, cache, tuning};

pub trait Sealed {
    fn queue(&self) -> &Queue;
}

impl Sealed for Queue {
    fn queue(&self) -> &Queue {
        self
    }
}

/// Fourier transforms on a [`Queue`], in `f32` and `f64`, of any length and along any axes.
///
/// The conventions are those of NumPy's `fftn`, `ifftn`, `rfftn` and `irfftn`: the forward transform has
/// the roots `exp(-2 pi i j k / n)` and no factor, and the inverse divides by the number of points. The other
/// axes are a batch. Each method returns once its work is queued.
///
/// ```
/// use cl_numerics::prelude::*;
/// use cl_runtime::prelude::*;
///
/// let queue = Device::best()?.queue()?;
/// let signals = queue.upload(&[Complex::new(1.0f32, 0.0); 8])?.into_shape([2, 4])?;
/// let mut spectra = queue.zeros_shaped([2, 4])?;
/// queue.fft(&signals, &mut spectra, [1])?; // each row
/// assert_eq!(queue.download(spectra.flat())?[4], Complex::new(4.0, 0.0));
/// queue.ifft_in_place(&mut spectra, [1])?;
/// assert_eq!(queue.download(spectra.flat())?, queue.download(signals.flat())?);
///
/// let (mut back, mut real) = (queue.zeros_shaped([2, 4])?, queue.zeros_shaped([2, 6])?);
/// queue.fft_in_place(&mut spectra, [0, 1])?; // as one image
/// queue.ifft(&spectra, &mut back, [0, 1])?;
/// queue.irfft(&signals, &mut real, [1])?; // four numbers are half the spectrum of six
/// assert!((queue.download(real.flat())?[0] - 1.0).abs() < 1e-6);
/// queue.release_fft_plans();
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// # Errors
///
/// Each transform gives [`Error::Argument`](cl_runtime::Error::Argument), with the shapes and before it
/// writes anything, if the shapes do not belong together; if an axis is missing, empty or given twice; or for
/// `f16`. It also has the errors of a launch, of [`Queue::scratch`] and of [`Tuner::lookup`].
pub trait Fourier: Sealed {
    /// Sets `spectrum` to the transform of `signal` along `axes`. Both have the same shape.
    fn fft<R: Real, const N: usize>(
        &self,
        signal: &NdDeviceSlice<Complex<R>, N>,
        spectrum: &mut NdDeviceSlice<Complex<R>, N>,
        axes: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        complex(self.queue(), Call("fft"), Forward, Some(signal), spectrum, axes)
    }

    /// The inverse of [`fft`](Self::fft).
    fn ifft<R: Real, const N: usize>(
        &self,
        spectrum: &NdDeviceSlice<Complex<R>, N>,
        signal: &mut NdDeviceSlice<Complex<R>, N>,
        axes: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        complex(self.queue(), Call("ifft"), Inverse, Some(spectrum), signal, axes)
    }

    /// Replaces a signal with its transform along `axes`.
    fn fft_in_place<R: Real, const N: usize>(
        &self,
        values: &mut NdDeviceSlice<Complex<R>, N>,
        axes: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        complex(self.queue(), Call("fft_in_place"), Forward, None, values, axes)
    }

    /// The inverse of [`fft_in_place`](Self::fft_in_place).
    fn ifft_in_place<R: Real, const N: usize>(
        &self,
        values: &mut NdDeviceSlice<Complex<R>, N>,
        axes: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        complex(self.queue(), Call("ifft_in_place"), Inverse, None, values, axes)
    }

    /// Transforms a real signal. Where that has `n` points along the last of `axes`, `spectrum` has
    /// `n / 2 + 1`, since the rest are their conjugates. [The crate's page](crate) has an example.
    fn rfft<R: Real, const N: usize>(
        &self,
        signal: &NdDeviceSlice<R, N>,
        spectrum: &mut NdDeviceSlice<Complex<R>, N>,
        axes: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let (queue, call, shape, halved) = (self.queue(), Call("rfft"), signal.shape(), spectrum.shape());
        let axes = call.axes::<R, N>(shape, axes)?;
        let (last, others) = call.halved(shape, halved, &axes)?;
        if signal.is_empty() {
            return Ok(());
        }
        writing(queue, spectrum, false, |spectrum| {
            reading(queue, signal, |signal| axes::real_forward::<R>(queue, signal, spectrum, &shape, last))?;
            axes::complex(queue, Forward, None, spectrum, &halved, others)
        })
    }

    /// The inverse of [`rfft`](Self::rfft). The shape of `signal` says whether its length is even or odd, and
    /// `spectrum` is left as it is. Imaginary parts that a real signal cannot have are ignored.
    fn irfft<R: Real, const N: usize>(
        &self,
        spectrum: &NdDeviceSlice<Complex<R>, N>,
        signal: &mut NdDeviceSlice<R, N>,
        axes: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let (queue, call, shape, halved) = (self.queue(), Call("irfft"), signal.shape(), spectrum.shape());
        let axes = call.axes::<R, N>(shape, axes)?;
        let (last, others) = call.halved(shape, halved, &axes)?;
        if signal.is_empty() {
            return Ok(());
        }
        let mut finish = |spectrum: &DeviceSlice<Pair<R>>| {
            writing(queue, signal, false, |signal| axes::real_inverse(queue, spectrum, signal, &shape, last))
        };
        reading(queue, spectrum, |spectrum| {
            if others.is_empty() {
                return finish(spectrum);
            }
            let mut copy = queue.scratch(spectrum.len())?;
            axes::complex(queue, Inverse, Some(spectrum), &mut copy, &halved, others)?;
            finish(&copy)
        })
    }

    /// Finds the fastest kernels for arrays of the shape and precision of `like`, which is not read, along
    /// each of `axes`. It starts no trial after `time_limit`.
    ///
    /// The winners are stored in the cache folder. Later transforms of those lengths on this device use them,
    /// in any process, and real ones too. A search that is stored is not repeated.
    ///
    /// ```no_run
    /// # use {cl_numerics::prelude::*, cl_runtime::prelude::*, std::time::Duration};
    /// # let queue = Device::best()?.queue()?;
    /// let field = queue.zeros::<Complex<f32>>(1 << 22)?.into_shape([2048, 2048])?;
    /// queue.tune_fft(&field, [0, 1], Duration::from_secs(30))?;
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for a transform and for [`Tuner::run`]. It needs memory for three more such arrays.
    fn tune_fft<R: Real, const N: usize>(
        &self,
        like: &NdDeviceSlice<Complex<R>, N>,
        axes: impl IntoIterator<Item = usize>,
        time_limit: Duration,
    ) -> Result<()> {
        let shape = like.shape();
        let axes = Call("tune_fft").axes::<R, N>(shape, axes)?;
        axes.iter().filter(|axis| !like.is_empty() && shape[**axis] > 1).try_for_each(|&axis| {
            let ((outer, inner), share) = (axes::around(&shape, axis), time_limit / axes.len() as u32);
            tuning::tune::<R>(self.queue(), [outer, shape[axis], inner], share)
        })
    }

    /// Frees the plans and tables that are kept for this queue's device. They are made again when needed.
    ///
    /// A plan keeps its device open. Without this call, the latest 128 are kept, up to 256 MiB of tables.
    fn release_fft_plans(&self) {
        cache::forget(self.queue().device());
    }
}

impl Fourier for Queue {}

/// Without a source it works in place.
fn complex<R: Real, const N: usize>(
    queue: &Queue,
    call: Call,
    direction: Direction,
    source: Option<&NdDeviceSlice<Complex<R>, N>>,
    target: &mut NdDeviceSlice<Complex<R>, N>,
    axes: impl IntoIterator<Item = usize>,
) -> Result<()> {
    let shape = target.shape();
    call.same_shapes(source.map_or(shape, NdDeviceSlice::shape), shape)?;
    let axes = call.axes::<R, N>(shape, axes)?;
    if target.is_empty() {
        return Ok(());
    }
    writing(queue, target, source.is_none(), |target| {
        let mut run =
            |source: Option<&_>| axes::complex::<R>(queue, direction, source, target, &shape, &axes);
        match source {
            Some(source) => reading(queue, source, |source| run(Some(source))),
            None => run(None),
        }
    })
}
