//! What depends on the host's processor. `scripts/test-on-host` runs these where `usize` has 32 bits.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{fails_with, queue};

#[device]
fn of_sizes(a: usize, b: usize) -> [u64; 22] {
    let (signed, by) = (a as isize, b as u32);
    [
        a.wrapping_add(b) as u64,
        a.wrapping_sub(b) as u64,
        a.wrapping_mul(b) as u64,
        a.saturating_add(b) as u64,
        a.saturating_mul(b) as u64,
        a.checked_add(b).is_some() as u64,
        a.overflowing_mul(b).1 as u64,
        !a as u64,
        a.wrapping_shl(by) as u64,
        a.rotate_left(by) as u64,
        a.leading_zeros() as u64,
        a.swap_bytes() as u64,
        (a / 2).next_power_of_two() as u64,
        signed as u64,
        signed.wrapping_shr(by) as u64,
        signed.saturating_sub(b as isize) as u64,
        signed.unsigned_abs() as u64,
        ((a as u64) << 20) as usize as u64,
        (a as f32 * 4.0) as usize as u64,
        usize::try_from((a as u64) << 1).is_ok() as u64,
        (usize::MAX - a) as u64,
        (usize::BITS as usize + size_of::<usize>()) as u64,
    ]
}

#[kernel]
fn sizes(a: usize, b: usize, out: &mut [u64; 22]) {
    *out = of_sizes(a, b);
}

#[test]
fn sizes_have_the_hosts_width() -> Result<()> {
    let (queue, edges) =
        (queue(), [0, 1, 33, 1 << 16, 1 << 31, usize::MAX / 2, usize::MAX / 2 + 1, usize::MAX]);
    let mut out = queue.zeros(1)?;
    for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
        sizes(&queue, 1, a, b, &mut out)?;
        assert_eq!(queue.download(&out)?, [of_sizes(a, b)], "{a} and {b}");
    }
    Ok(())
}

#[kernel]
fn below_zero(out: &mut [u64]) {
    out[0] = global_id(0).wrapping_sub(1) as u64;
    out[1] = out.len().wrapping_neg() as u64;
}

fn found_below_zero() -> Result<Vec<u64>> {
    let queue = queue();
    let mut out = queue.zeros(2)?;
    below_zero(&queue, 1, &mut out)?;
    queue.download(&out)
}

#[test]
fn ids_and_lengths_wrap_where_the_hosts_do() -> Result<()> {
    assert_eq!(found_below_zero()?, [usize::MAX as u64, usize::MAX as u64 - 1]);
    Ok(())
}

#[test]
#[ignore = "known to fail on a 32-bit host, which shows that the tests there can"]
fn narrow_host_canary() -> Result<()> {
    assert_eq!(found_below_zero()?[0], u64::MAX, "a size has fewer than 64 bits");
    Ok(())
}

/// These have more items than a `usize` of 32 bits can count.
#[device]
fn of_long_ranges(end: u64) -> [u64; 4] {
    [
        (0..end).rev().take(3).sum(),
        (0..=end).step_by(1 << 31).fold(0, |count, _| count + 1),
        (0..end).zip(0..5u64).map(|(a, b)| a + b).sum(),
        (-(end as i64)..0).skip(2).take(2).sum::<i64>() as u64,
    ]
}

#[kernel]
fn long_ranges(end: u64, out: &mut [u64; 4]) {
    *out = of_long_ranges(end);
}

#[test]
fn ranges_of_64_bits_keep_their_length() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    for end in [7, 1 << 32, (1 << 33) + 1] {
        long_ranges(&queue, 1, end, &mut out)?;
        assert_eq!(queue.download(&out)?, [of_long_ranges(end)], "up to {end}");
    }
    Ok(())
}

#[kernel]
fn complain(offset: isize, values: &[u8]) {
    assert!(values[offset.unsigned_abs()] == 1, "{offset} is {:x}", offset as usize);
}

#[test]
fn messages_show_sizes_as_the_host_does() -> Result<()> {
    let queue = queue();
    let values = queue.zeros(4)?;
    complain(&queue, 1, -3, &values)?;
    fails_with(queue.finish(), &[&format!("-3 is {:x}", -3isize)]);
    complain(&queue, 1, isize::MIN, &values)?;
    fails_with(queue.finish(), &[&format!("the index is {}", isize::MIN.unsigned_abs())]);
    Ok(())
}

#[test]
fn a_chain_keeps_its_indices() -> Result<()> {
    let queue = queue();
    let values = queue.upload(&[1.0f32, 5.0, 3.0])?;
    assert_eq!(queue.iter(&values).enumerate().max_by_key(device_fn!(|(_, x)| *x))?, Some((1, 5.0)));
    assert_eq!(queue.range(0..3).map(device_fn!(|i| usize::MAX - i)).min()?, Some(usize::MAX - 2));
    assert_eq!(queue.range(0..2).map(device_fn!(|i| usize::MAX / 2 + i)).sum()?, usize::MAX);
    Ok(())
}
