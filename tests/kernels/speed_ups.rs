//! What a kernel can ask for to be faster, and what it must still give then.

#![forbid(unsafe_code)]

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::queue;

/// Adds its number to each vector's lanes, and gives the count of vectors, or `u32::MAX` if there is no such
/// view.
#[kernel]
fn number_the_vectors(from: &[u32], to: &mut [u32], count: &mut u32) {
    let (Some(from), Some(to)) = (Uint4::cast_slice(from), Uint4::cast_slice_mut(to)) else {
        *count = u32::MAX;
        return;
    };
    for i in 0..from.len() {
        to[i] = from[i] + i as u32;
    }
    *count = from.len() as u32;
}

#[test]
fn aligned_numbers_can_be_seen_as_vectors() -> Result<()> {
    let queue = queue();
    let numbers = queue.upload(&[7u32; 16])?;
    let run = |from: std::ops::Range<usize>, to: std::ops::Range<usize>| -> Result<_> {
        let (mut out, mut count) = (queue.zeros::<u32>(16)?, queue.zeros::<u32>(1)?);
        number_the_vectors(&queue, 1, &numbers.slice(from)?, &mut out.slice_mut(to)?, &mut count)?;
        Ok((queue.download(&count)?[0], queue.download(&out)?))
    };
    assert_eq!(run(4..15, 4..13)?, (2, vec![0, 0, 0, 0, 7, 7, 7, 7, 8, 8, 8, 8, 0, 0, 0, 0]));
    // In the simulator each view starts at an address of its own, which is aligned.
    if queue.device().info().vendor != Vendor::Oclgrind {
        assert_eq!(run(2..10, 0..8)?, (u32::MAX, vec![0; 16]));
        assert_eq!(run(0..8, 1..9)?, (u32::MAX, vec![0; 16]));
    }
    let too_short = run(0..8, 0..7).unwrap_err().to_string();
    assert!(too_short.contains("the len is 1 but the index is 1"), "{too_short}");
    Ok(())
}

#[test]
fn the_host_sees_the_same_vectors() {
    let mut vectors = [Uint4::splat(7); 3];
    let numbers: &mut [u32] = bytemuck::cast_slice_mut(&mut vectors);
    assert_eq!(Uint4::cast_slice(&numbers[2..]), None);
    Uint4::cast_slice_mut(&mut numbers[4..11]).unwrap().fill(Uint4::splat(1));
    assert_eq!(numbers, [7, 7, 7, 7, 1, 1, 1, 1, 7, 7, 7, 7]);
}

kernel_variant! {
    struct Logarithm {
        is_rough: bool = false,
    }
}

#[device]
impl Logarithm {
    #[kernel(fast_math = self.is_rough && device.is_gpu())]
    fn take(&self, x: &mut f32) {
        *x = x.ln();
    }
}

#[test]
fn fast_math_can_depend_on_the_variant_and_the_device() -> Result<()> {
    for (is_rough, kind, expected) in
        [(true, DeviceKind::Gpu, true), (false, DeviceKind::Gpu, false), (true, DeviceKind::Cpu, false)]
    {
        let mut device = DeviceInfo::default();
        device.kind = kind;
        assert_eq!(Logarithm { is_rough }.source(&device)?.contains("native_log"), expected);
    }
    Ok(())
}

#[kernel]
fn add_up(step: i64, sum: &mut i64) {
    atomic_add(sum, step);
}

/// Rusticl has no 64-bit atomics, so there this adds by halves.
#[test]
fn every_device_can_add_to_a_wide_integer() -> Result<()> {
    let queue = queue();
    for step in [0x1_c000_0001, -3] {
        let mut sum = queue.upload(&[5i64])?;
        add_up(&queue, 256, step, &mut sum)?;
        assert_eq!(queue.download(&sum)?, [5 + 256 * step]);
    }
    Ok(())
}
