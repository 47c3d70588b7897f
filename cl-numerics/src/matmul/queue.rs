//! The methods of a queue, and the checks of their shapes.

use std::time::Duration;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use super::launch::Launch;
use super::method::{MatmulMethod, Problem};
use super::tuning;

/// How [`matmul_with`](Matmul::matmul_with) reads its factors. The default is as [`matmul`](Matmul::matmul)
/// does.
///
/// ```
/// use cl_numerics::prelude::*;
///
/// let options = MatmulOptions::default().transpose_a().transpose_b().allow_tf32();
/// assert_ne!(options, MatmulOptions::default());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct MatmulOptions {
    pub(super) transposes_a: bool,
    pub(super) transposes_b: bool,
    pub(super) allows_tf32: bool,
    method: Option<MatmulMethod>,
}

impl MatmulOptions {
    /// Multiplies by the transpose of `a`, whose shape is then `[k, m]`.
    pub fn transpose_a(self) -> Self {
        Self { transposes_a: true, ..self }
    }

    /// Multiplies by the transpose of `b`, whose shape is then `[n, k]`, as a layer's weights often are.
    pub fn transpose_b(self) -> Self {
        Self { transposes_b: true, ..self }
    }

    /// Lets matrix units round `f32` factors to 10 bits of fraction. It changes nothing on a device without
    /// them.
    pub fn allow_tf32(self) -> Self {
        Self { allows_tf32: true, ..self }
    }

    /// Takes this method whatever suits the device, so that tests and benchmarks can reach each.
    #[doc(hidden)]
    pub fn method(self, method: MatmulMethod) -> Self {
        Self { method: Some(method), ..self }
    }
}

/// Products of matrices, as methods of a [`Queue`].
///
/// The arrays have rank 2, or rank 3 for a batch; no other rank compiles. A factor whose batch has one matrix
/// serves for every product. Halves are summed in `f32`. The order of the sums depends on the device, the
/// sizes and any tuning, and is the same from run to run.
pub trait Matmul {
    /// Sets `c` to the product of `a` and `b`, whose shapes are `[m, n]`, `[m, k]` and `[k, n]`.
    ///
    /// ```
    /// use cl_numerics::prelude::*;
    /// use cl_runtime::prelude::*;
    ///
    /// let queue = Device::best()?.queue()?;
    /// let a = queue.upload(&[1.0f32, 2.0, 3.0, 4.0])?.into_shape([2, 2])?;
    /// let b = queue.upload(&[10.0, 1.0])?.into_shape([2, 1])?;
    /// let mut c = queue.zeros_shaped([2, 1])?;
    /// queue.matmul(&a, &b, &mut c)?;
    /// assert_eq!(queue.download(c.flat())?, [12.0, 34.0]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if the shapes do not fit, before anything is written. [`Error::Unsupported`] for
    /// `f64` on a device without it.
    fn matmul<T: Factor, const N: usize>(
        &self,
        a: &NdDeviceSlice<T, N>,
        b: &NdDeviceSlice<T, N>,
        c: &mut NdDeviceSlice<T, N>,
    ) -> Result<()>;

    /// Like [`matmul`](Self::matmul), with options, and each element of `c` is what `finish` makes of its
    /// index and its sum. That may be called more than once for an element.
    ///
    /// ```
    /// use cl_numerics::prelude::*;
    /// use cl_runtime::prelude::*;
    ///
    /// let queue = Device::best()?.queue()?;
    /// let inputs = queue.upload(&[1.0f32, 2.0])?.into_shape([1, 2])?;
    /// let weights = queue.upload(&[1.0, 1.0, 1.0, -1.0])?.into_shape([2, 2])?;
    /// let (bias, mut out) = (queue.upload(&[0.5f32, 0.5])?, queue.zeros_shaped([1, 2])?);
    ///
    /// let relu = device_fn!(|[_, column]: [usize; 2], sum: f32| (sum + bias[column]).max(0.0));
    /// queue.matmul_with(&inputs, &weights, &mut out, MatmulOptions::default().transpose_b(), relu)?;
    /// assert_eq!(queue.download(out.flat())?, [3.5, 0.0]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `matmul`. A fault in `finish` is returned by a later wait, as any kernel's is.
    fn matmul_with<T: Factor, U: ClType, const N: usize>(
        &self,
        a: &NdDeviceSlice<T, N>,
        b: &NdDeviceSlice<T, N>,
        c: &mut NdDeviceSlice<U, N>,
        options: MatmulOptions,
        finish: DeviceFn<'_, impl Fn([usize; N], T::Sum) -> U>,
    ) -> Result<()>;

    /// Times the ways to multiply `[batch, m, n, k]` on this device, and stores the fastest. Later products
    /// with these options take it, in any process, if each of their sizes rounds up to the same power of two.
    ///
    /// ```no_run
    /// use cl_numerics::prelude::*;
    /// use cl_runtime::prelude::*;
    ///
    /// let (queue, limit) = (Device::best()?.queue()?, std::time::Duration::from_secs(20));
    /// queue.tune_matmul::<f16>([1, 2048, 2048, 512], MatmulOptions::default(), limit)?;
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if a size is 0, and [`Error::Limit`] if the matrices do not fit on the device.
    /// Otherwise as for [`Tuner::run`].
    fn tune_matmul<T: Factor>(
        &self,
        sizes: [usize; 4],
        options: MatmulOptions,
        time_limit: Duration,
    ) -> Result<()>;
}

impl Matmul for Queue {
    fn matmul<T: Factor, const N: usize>(
        &self,
        a: &NdDeviceSlice<T, N>,
        b: &NdDeviceSlice<T, N>,
        c: &mut NdDeviceSlice<T, N>,
    ) -> Result<()> {
        let launch = plan::<T, N>(self, [a.shape(), b.shape(), c.shape()], MatmulOptions::default())?;
        launch.rounding(&a.with_rank(), &b.with_rank(), &mut c.with_rank_mut())
    }

    fn matmul_with<T: Factor, U: ClType, const N: usize>(
        &self,
        a: &NdDeviceSlice<T, N>,
        b: &NdDeviceSlice<T, N>,
        c: &mut NdDeviceSlice<U, N>,
        options: MatmulOptions,
        finish: DeviceFn<'_, impl Fn([usize; N], T::Sum) -> U>,
    ) -> Result<()> {
        let launch = plan::<T, N>(self, [a.shape(), b.shape(), c.shape()], options)?;
        let finish = device_fn!(move |index: [usize; 3], sum: T::Sum| (finish)(last_axes::<N>(index), sum));
        launch.run(&a.with_rank(), &b.with_rank(), &mut c.with_rank_mut(), finish)
    }

    fn tune_matmul<T: Factor>(
        &self,
        sizes: [usize; 4],
        options: MatmulOptions,
        time_limit: Duration,
    ) -> Result<()> {
        if sizes.contains(&0) {
            return Err(Error::argument(
                "tune_matmul",
                format_args!("the sizes {sizes:?} leave nothing to time"),
            ));
        }
        tuning::tune::<T>(self, Problem::new::<T>(sizes, &options), time_limit)
    }
}

#[device]
fn last_axes<const N: usize>(index: [usize; 3]) -> [usize; N] {
    let mut own = [0; N];
    for axis in 0..N {
        own[axis] = index[axis + 3 - N];
    }
    own
}

/// Checks the shapes of `a`, `b` and `c`, and chooses a method for them.
fn plan<T: Factor, const N: usize>(
    queue: &Queue,
    shapes: [[usize; N]; 3],
    options: MatmulOptions,
) -> Result<Launch<'_>> {
    const { assert!(N == 2 || N == 3, "`matmul` takes arrays of rank 2, or of rank 3 for a batch") };
    let sides = |shape: [usize; N], is_transposed: bool| {
        let (batch, rows, columns) = (if N == 3 { shape[0] } else { 1 }, shape[N - 2], shape[N - 1]);
        if is_transposed { [batch, columns, rows] } else { [batch, rows, columns] }
    };
    let [of_a, m, k] = sides(shapes[0], options.transposes_a);
    let [of_b, depth, n] = sides(shapes[1], options.transposes_b);
    let [batch, rows, columns] = sides(shapes[2], false);
    let misfit = if k != depth {
        let hint = if k == n && !options.transposes_b {
            "; if it is stored transposed, use `transpose_b`"
        } else {
            ""
        };
        format!("the first has {k} columns, but the second has {depth} rows{hint}")
    } else if [rows, columns] != [m, n] {
        format!("the product has {m} rows and {n} columns")
    } else if [of_a, of_b].iter().any(|count| *count != batch && *count != 1) {
        format!("each factor must have a batch of {batch}, or of 1")
    } else {
        let problem = Problem::new::<T>([batch, m, n, k], &options);
        let method = options.method.map_or_else(|| tuning::best(queue.device(), problem), Ok)?;
        return Ok(Launch { queue, problem, method });
    };
    let note = |is_transposed| if is_transposed { " transposed" } else { "" };
    let ([a, b, c], notes) = (shapes, [options.transposes_a, options.transposes_b].map(note));
    Err(Error::argument(
        format_args!("`matmul` of {a:?}{} and {b:?}{} into {c:?}", notes[0], notes[1]),
        misfit,
    ))
}
