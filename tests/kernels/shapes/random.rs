//! Random shapes, windows and transposes, against `ndarray`. `CL_TEST_SEED` changes them.

use std::array::from_fn;
use std::ops::Range;

use cl_runtime::prelude::*;
use fastrand::Rng;
use ndarray::{ArrayD, ArrayViewD, Axis, Slice};

use super::{counting, fault};
use crate::support::queue;

const CASES: usize = 24;

/// What device code does to an array before it copies it.
#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
struct Plan {
    starts: [u32; 6],
    ends: [u32; 6],
    swapped: [u32; 2],
    is_transposed: u32,
    /// The axis along which it reads one too far, if that is below the rank.
    stray_axis: u32,
}

#[device]
fn viewed<const N: usize>(from: NdSlice<u32, N>, plan: Plan) -> NdSlice<u32, N> {
    let window = from.window(from_fn(|axis| plan.starts[axis] as usize..plan.ends[axis] as usize));
    let swapped = window.swapped_axes(plan.swapped[0] as usize, plan.swapped[1] as usize);
    if plan.is_transposed == 1 { swapped.transposed() } else { swapped }
}

#[kernel]
fn copy_view<const N: usize>(from: NdSlice<u32, N>, plan: Plan, mut to: NdSliceMut<u32, N>) {
    let Some(index) = to.own_index() else { return };
    let stray = from_fn(|axis| index[axis] + usize::from(axis == plan.stray_axis as usize));
    to[index] = viewed(from, plan)[stray];
}

/// A range within each length. Few are empty, or else most arrays of a high rank would be.
fn ranges<const N: usize>(rng: &mut Rng, shape: [usize; N]) -> [Range<usize>; N] {
    shape.map(|len| match rng.u32(..40) {
        _ if len == 0 => 0..0,
        0 => len..len,
        1..=20 => 0..len,
        _ => {
            let start = rng.usize(..len);
            start..rng.usize(start + 1..=len)
        }
    })
}

fn cut<'a>(mut array: ArrayViewD<'a, u32>, ranges: &[Range<usize>]) -> ArrayViewD<'a, u32> {
    array.slice_each_axis_inplace(|axis| Slice::from(ranges[axis.axis.index()].clone()));
    array
}

fn elements(array: &ArrayViewD<'_, u32>) -> Vec<u32> {
    array.iter().copied().collect()
}

fn numbered(shape: &[usize]) -> ArrayD<u32> {
    ArrayD::from_shape_vec(shape, Vec::from_iter(0..shape.iter().product::<usize>() as u32)).unwrap()
}

/// Says whether any element was copied.
fn one_case<const N: usize>(queue: &Queue, rng: &mut Rng) -> cl_runtime::Result<bool> {
    let shape: [usize; N] = from_fn(|_| if rng.u32(..60) == 0 { 0 } else { rng.usize(1..=2 + 8 / N) });
    let (source, reference, outer) = (counting(queue, shape), numbered(&shape), ranges(rng, shape));
    let (from, expected) = (source.window(outer.clone())?, cut(reference.view(), &outer));
    assert_eq!(queue.download_shaped(&from)?, elements(&expected), "{outer:?} of {shape:?}");

    let inner = ranges(rng, from.shape());
    let ends = |end: fn(&Range<usize>) -> usize| from_fn(|axis| inner.get(axis).map_or(0, end) as u32);
    let plan = Plan {
        starts: ends(|range| range.start),
        ends: ends(|range| range.end),
        swapped: from_fn(|_| rng.u32(..N as u32)),
        is_transposed: rng.u32(..2),
        stray_axis: N as u32,
    };
    let mut expected = cut(expected, &inner);
    expected.swap_axes(plan.swapped[0] as usize, plan.swapped[1] as usize);
    let expected = if plan.is_transposed == 1 { expected.reversed_axes() } else { expected };
    let on_host = NdSlice::new(reference.as_slice().unwrap(), shape).window(outer.clone());
    assert_eq!(viewed(on_host, plan).to_vec(), elements(&expected), "{plan:?}");

    // The copy goes into the middle of a larger array, whose other elements must stay.
    let middle: [Range<usize>; N] = from_fn(|axis| {
        let margin = rng.usize(..2);
        margin..margin + expected.shape()[axis]
    });
    let frame = middle.clone().map(|range| range.end + rng.usize(..2));
    let (mut target, mut written, mut framed) =
        (counting(queue, frame), counting(queue, frame), numbered(&frame));
    framed.slice_each_axis_mut(|axis| Slice::from(middle[axis.axis.index()].clone())).assign(&expected);
    queue.write_shaped(&mut written.window_mut(middle.clone())?, &elements(&expected))?;
    assert_eq!(queue.download(written.flat())?, elements(&framed.view()), "{middle:?} of {frame:?}");
    let mut to = target.window_mut(middle)?;
    copy_view(queue, to.grid(), &from, plan, &mut to)?;
    assert_eq!(queue.download_shaped(&to)?, elements(&expected), "{plan:?} in {outer:?} of {shape:?}");

    for (axis, len) in expected.shape().iter().enumerate().filter(|_| !expected.is_empty()) {
        copy_view(queue, to.grid(), &from, Plan { stray_axis: axis as u32, ..plan }, &mut to)?;
        let message = format!("index out of bounds: axis {axis} has length {len} but the index is {len}");
        assert_eq!(fault(queue).message, message);
    }
    copy_view(queue, to.grid(), &from, plan, &mut to)?;
    assert_eq!(queue.download(target.flat())?, elements(&framed.view()));
    Ok(!expected.is_empty())
}

fn random_numbers() -> Rng {
    Rng::with_seed(std::env::var("CL_TEST_SEED").map_or(22, |seed| seed.parse().unwrap()))
}

#[test]
fn windows_and_transposes_agree_with_ndarray_and_each_axis_is_checked() {
    let (queue, mut rng) = (queue(), random_numbers());
    for case in [one_case::<1>, one_case::<2>, one_case::<3>, one_case::<4>, one_case::<5>, one_case::<6>] {
        let with_elements = (0..CASES).filter(|_| case(&queue, &mut rng).unwrap()).count();
        assert!(with_elements >= CASES / 4, "only {with_elements} cases had elements");
    }
}

#[test]
fn a_fixed_axis_of_a_window_agrees_with_ndarray() -> cl_runtime::Result<()> {
    let (queue, mut rng) = (queue(), random_numbers());
    for _ in 0..CASES {
        let shape: [usize; 6] = from_fn(|_| rng.usize(1..=4));
        let (source, reference, outer) = (counting(&queue, shape), numbered(&shape), ranges(&mut rng, shape));
        let (window, axis) = (source.window(outer.clone())?, rng.usize(..5));
        for index in 0..window.shape()[axis] {
            let expected = elements(&cut(reference.view(), &outer).index_axis_move(Axis(axis), index));
            assert_eq!(queue.download_shaped(&window.index_axis(axis, index)?)?, expected);
            let on_host = NdSlice::new(reference.as_slice().unwrap(), shape).window(outer.clone());
            assert_eq!(on_host.index_axis(axis, index).to_vec(), expected);
        }
    }
    Ok(())
}
