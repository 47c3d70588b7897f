//! `device_fn!`, and the kernels that take one.

use cl_runtime::prelude::*;

use crate::support::{device, queue};

#[kernel]
fn fill<T: ClType, F: Fn(usize) -> T>(make: F, out: &mut [T]) {
    let i = global_id(0);
    if i < out.len() {
        out[i] = make(i);
    }
}

#[kernel]
fn visit(mut each: impl FnMut(usize), count: usize) {
    if global_id(0) < count {
        each(global_id(0));
    }
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Line {
    slope: f32,
    offsets: [f32; 20],
}

#[derive(ClEnum, Clone, Copy, PartialEq)]
enum Sign {
    Plus,
    Minus,
}

#[test]
fn captured_values_are_arguments_and_compile_nothing() {
    let device = device().separate();
    let queue = device.queue().unwrap();
    let mut out = queue.zeros::<f32>(3).unwrap();
    for (slope, skipped, is_doubled, sign) in [(1.0, 0, false, Sign::Plus), (3.0, 2, true, Sign::Minus)] {
        let (line, gain) = (Line { slope, offsets: [0.5; 20] }, 2.0);
        let on_host = |i: usize| {
            let value =
                (line.slope * (i + skipped) as f32 + line.offsets[i]) * if is_doubled { gain } else { 1.0 };
            if sign == Sign::Minus { -value } else { value }
        };
        let on_device = device_fn!(|i: usize| {
            let value =
                (line.slope * (i + skipped) as f32 + line.offsets[i]) * if is_doubled { gain } else { 1.0 };
            if sign == Sign::Minus { -value } else { value }
        });
        fill(&queue, 3, on_device, &mut out).unwrap();
        assert_eq!(queue.download(&out).unwrap(), [0, 1, 2].map(on_host));
    }
    assert_eq!(device.cache_stats().compiles, 1);
}

#[test]
fn captured_buffers_are_slices() {
    let queue = queue();
    let (keys, mut counts) = (queue.upload(&[9u32, 0, 2, 2, 1, 2]).unwrap(), queue.zeros::<u32>(3).unwrap());
    let keys = keys.slice(1..).unwrap();
    visit(&queue, 5, device_fn!(|i| _ = atomic_add(&mut counts[keys[i] as usize], 1)), 5).unwrap();
    assert_eq!(queue.download(&counts).unwrap(), [1, 1, 3]);
}

fn scaled<'a>(
    inner: DeviceFn<'a, impl Fn(usize) -> u32>,
    factor: u32,
) -> DeviceFn<'a, impl Fn(usize) -> u32> {
    device_fn!(move |i| factor * (inner)(i))
}

#[test]
fn closures_compose() {
    let queue = queue();
    let (table, mut out) = (queue.upload(&[5u32, 6, 7]).unwrap(), queue.zeros::<u32>(3).unwrap());
    let twice_scaled = scaled(scaled(device_fn!(|i| table[i]), 2), 10);
    fill(&queue, 3, device_fn!(|i| (twice_scaled)(i) + (twice_scaled)(0)), &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [200, 220, 240]);
    fill(&queue, 3, twice_scaled.by_ref(), &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [100, 120, 140]);
}

#[test]
fn closures_that_look_alike_stay_apart() {
    let queue = queue();
    let mut out = queue.zeros::<u32>(1).unwrap();
    fn with<const N: u32>() -> DeviceFn<'static, impl Fn(usize) -> u32> {
        device_fn!(|_| N)
    }
    fill(&queue, 1, with::<1>(), &mut out).unwrap();
    fill(&queue, 1, with::<2>(), &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [2]);
}
