//! Small kernels that many tests use.

use cl_runtime::prelude::*;

use crate::support::queue;

kernel_variant! {
    pub struct Basics;

    unsafe extern "OpenCL" {
        pub safe fn add(amount: u32, values: &mut [u32]) {
            "size_t i = get_global_id(0); if (i < values_len) values[i] += amount;"
        }

        pub safe fn mix(a: &[u32], b: &[u32], out: &mut [u32]) {
            r#"
            size_t i = get_global_id(0);
            if (i < a_len && i < b_len && i < out_len) out[i] = 3 * a[i] + b[i];
            "#
        }

        /// Takes long enough that unordered work would overtake it.
        pub safe fn churn(rounds: u32, values: &mut [u32]) {
            r#"
            size_t i = get_global_id(0);
            if (i >= values_len) return;
            uint x = values[i];
            for (uint round = 0; round < rounds; round++) x = (x ^ x >> 7) * 1664525 + 1013904223;
            values[i] = x;
            "#
        }

        fn overrun(values: &mut [u32]) { "values[values_len] = 1;" }
    }
}

kernel_variant! {
    /// One program for each value.
    pub struct Mark {
        #[values(0..1000)]
        pub value: u32 = 0,
        #[cl(host)]
        pub note: u32 = 0,
    }

    unsafe extern "OpenCL" {
        pub safe fn mark(out: &mut [u32]) { "if (out_len > 0) out[0] = VALUE;" }
    }
}

kernel_variant! {
    struct Existing;

    unsafe extern "OpenCL" {
        include!("accumulate.cl");

        fn accumulate(input: &[u32], sums: &mut [u32]);
    }
}

/// Adds `input` to `sums` with an existing kernel, which is given its views as sub-buffers.
pub fn accumulate(
    queue: &Queue,
    input: &DeviceSlice<u32>,
    sums: &mut DeviceSlice<u32>,
) -> cl_runtime::Result<()> {
    let len = input.len().min(sums.len());
    // SAFETY: each item touches its own element of both.
    unsafe { Existing::default().accumulate(queue, Grid::new(len).local(1), input, sums) }
}

/// Runs the variant of `Mark` with this value, and checks that it is the one that ran.
#[track_caller]
pub fn run_mark(device: &Device, value: u32) {
    let queue = device.queue().unwrap();
    let mut out = queue.upload(&[u32::MAX]).unwrap();
    Mark::default().with_value(value).mark(&queue, 1, &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [value]);
}

/// Rounds for `churn` that take some milliseconds on 64 elements.
pub fn slow_rounds() -> u32 {
    if crate::support::device().info().vendor == Vendor::Oclgrind { 50 } else { 200_000 }
}

pub fn churned(start: u32, rounds: u32) -> u32 {
    (0..rounds).fold(start, |x, _| (x ^ x >> 7).wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
}

#[test]
#[ignore = "writes out of bounds, to prove that the Oclgrind run can fail"]
fn oclgrind_canary() {
    let queue = queue();
    assert_eq!(queue.device().info().vendor, Vendor::Oclgrind);
    // SAFETY: the simulator reports the write, and does not make it.
    unsafe { Basics::default().overrun(&queue, 1, &mut queue.zeros(4).unwrap()) }.unwrap();
}
