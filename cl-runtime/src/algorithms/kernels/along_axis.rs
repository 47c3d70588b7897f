//! Combines the elements of a shaped array along one axis.
//!
//! Each work-item combines a short piece of one line, in order. That leaves an array whose axis is shorter,
//! which is reduced in its turn. So there is work for every item whatever the shape, and floats give the same
//! bits on every device.

use std::array::from_fn;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::each::for_each_index;
use super::strided::{by_offset, offsets, to_offset};
use crate::algorithms::runner::Runner;

/// Along the last axis, the piece of an item is one or two lines of a cache. Along any other, so many rows
/// are read side by side.
const PIECE: usize = 16;

pub fn unchanged<T: ClType>() -> DeviceFn<'static, impl Fn(T) -> T> {
    device_fn!(|value: T| value)
}

/// `to` must have the shape of `from` without the axis. `first` counts once in each total. The totals are
/// worked out as `V`s, to which `widen` turns each element, and `narrow` gives what is stored.
pub fn reduce_axis<T: ClType, V: ClType, U: ClType, const N: usize, const M: usize>(
    runner: &Runner,
    (from, axis): (&NdDeviceSlice<T, N>, usize),
    (widen, narrow): (&DeviceFn<'_, impl Fn(T) -> V>, &DeviceFn<'_, impl Fn(V) -> U>),
    (first, op): (&DeviceFn<'_, impl Fn() -> V>, &DeviceFn<'_, impl Fn(V, V) -> V>),
    to: &mut NdDeviceSlice<U, M>,
) -> Result<()> {
    let shape = shape_of_totals(from.shape(), axis);
    if shape[axis] == 1 {
        return total_pieces(runner, (from, axis), (widen, narrow), (first, op), to);
    }
    let (mut totals, keep) = (runner.queue.scratch(shape.iter().product())?, unchanged::<V>());
    // With the rank of `to`, every level runs the same kernel.
    let line: [usize; M] = from_fn(|axis| if axis == 0 { totals.len() } else { 1 });
    total_pieces(runner, (from, axis), (widen, &keep), (first, op), &mut totals.shaped_mut(line)?)?;
    reduce_axis(runner, (&totals.shaped(shape)?, axis), (&keep, narrow), (first, op), to)
}

/// An empty axis has one piece too, whose total is `first`.
fn shape_of_totals<const N: usize>(mut shape: [usize; N], axis: usize) -> [usize; N] {
    shape[axis] = shape[axis].div_ceil(PIECE).max(1);
    shape
}

/// `to` must have one element for each piece. `first` counts only if each line is one piece.
fn total_pieces<T: ClType, V: ClType, U: ClType, const N: usize, const M: usize>(
    runner: &Runner,
    (from, axis): (&NdDeviceSlice<T, N>, usize),
    (widen, narrow): (&DeviceFn<'_, impl Fn(T) -> V>, &DeviceFn<'_, impl Fn(V) -> U>),
    (first, op): (&DeviceFn<'_, impl Fn() -> V>, &DeviceFn<'_, impl Fn(V, V) -> V>),
    to: &mut NdDeviceSlice<U, M>,
) -> Result<()> {
    let (shape, mut steps) = (shape_of_totals(from.shape(), axis), from.strides());
    let (len, stride, pieces) = (from.shape()[axis], steps[axis], shape[axis]);
    // It can wrap only if there is no second piece.
    steps[axis] = stride.wrapping_mul(PIECE);
    let (inner, totals): (usize, _) = (shape[axis + 1..].iter().product(), to.len());
    let (start_of, place_of) = (offsets(shape, steps), offsets(to.shape(), to.strides()));
    let (load, store, first, op) = (by_offset(from), to_offset(to), first.by_ref(), op.by_ref());
    let (widen, narrow) = (widen.by_ref(), narrow.by_ref());
    let load = device_fn!(move |offset: usize| (widen)((load)(offset)));
    let visit = device_fn!(move |position: usize| {
        let (start, piece) = ((start_of)(position), position / inner.max(1) % pieces.max(1));
        let count = (len - piece * PIECE).min(PIECE);
        let mut total = if count == 0 { (first)() } else { (load)(start) };
        if count == PIECE {
            #[unroll]
            for step in 1..PIECE {
                total = (op)(total, (load)(start + step * stride));
            }
        } else {
            for step in 1..count {
                total = (op)(total, (load)(start + step * stride));
            }
        }
        if pieces == 1 && count > 0 {
            total = (op)((first)(), total);
        }
        (store)((place_of)(position), (narrow)(total))
    });
    for_each_index(runner, totals, visit)
}
