//! The algorithms that work on the axes of a shaped array. Their kernels rely on the checks of shapes here.

use std::array::from_fn;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use super::halves::return_for_halves;
use super::kernels::along_axis::{self, unchanged};
use super::kernels::constant::with_constant;
use super::kernels::permute;
use super::runner::Runner;
use super::storable::Summable;

fn check_target(subject: String, needed: &[usize], target: &[usize]) -> Result<()> {
    if needed == target {
        return Ok(());
    }
    Err(Error::argument(
        subject,
        format!("the result has the shape {needed:?}, but the target has {target:?}"),
    ))
}

pub fn sum_axis<T: ClType + Summable, const N: usize, const M: usize>(
    queue: &Queue,
    line: (&NdDeviceSlice<T, N>, usize),
    to: &mut NdDeviceSlice<T, M>,
) -> Result<()> {
    return_for_halves!(T, |halves| {
        let add = device_fn!(|a: f32, b: f32| a + b);
        reduce_axis(queue, line, (halves.widening(), halves.narrowing()), (0.0, add), to)
    });
    let add = device_fn!(|a: T, b: T| T::sum_of(a, b));
    reduce_axis(queue, line, (unchanged(), unchanged()), (T::default(), add), to)
}

/// `M` must be `N - 1`. The rest is as for [`along_axis::reduce_axis`].
pub fn reduce_axis<T: ClType, V: ClType, const N: usize, const M: usize>(
    queue: &Queue,
    (from, axis): (&NdDeviceSlice<T, N>, usize),
    (widen, narrow): (DeviceFn<'_, impl Fn(T) -> V>, DeviceFn<'_, impl Fn(V) -> T>),
    (first, op): (V, DeviceFn<'_, impl Fn(V, V) -> V>),
    to: &mut NdDeviceSlice<T, M>,
) -> Result<()> {
    let (runner, shape) = (Runner::new(queue), from.shape());
    let subject = format!("a reduction of the shape {shape:?} along axis {axis}");
    if axis >= N {
        return Err(Error::argument(subject, "there is no such axis"));
    }
    let others: [usize; M] = from_fn(|kept| shape[kept + usize::from(kept >= axis)]);
    check_target(subject, &others, &to.shape())?;
    with_constant!(runner, first, V, |first| along_axis::reduce_axis(
        &runner,
        (from, axis),
        (&widen, &narrow),
        (&first, &op),
        to
    ))
}

pub fn permute_axes<T: ClType, const N: usize>(
    queue: &Queue,
    from: &NdDeviceSlice<T, N>,
    order: [usize; N],
    to: &mut NdDeviceSlice<T, N>,
) -> Result<()> {
    let subject = format!("a copy of the shape {:?} with its axes in the order {order:?}", from.shape());
    if !(0..N).all(|axis| order.contains(&axis)) {
        return Err(Error::argument(subject, "the order must name each axis once"));
    }
    check_target(subject, &order.map(|axis| from.shape()[axis]), &to.shape())?;
    permute::permute(&Runner::new(queue), from, order, to)
}
