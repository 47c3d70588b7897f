//! Sorting, with even and skewed keys.

use std::cmp::Ordering;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::cases::{Case, assert_same, is_simulated, once, with_each_strategy};
use crate::support::has;

/// Even, mostly equal, all the greatest, and with few bits set.
const SKEWS: [fn(&mut fastrand::Rng) -> u64; 4] = [
    |random| random.u64(..),
    |random| if random.u8(..) < 250 { 0x0102_0304_0506_0708 } else { random.u64(..) },
    |_| u64::MAX,
    |random| random.u64(..) & random.u64(..) & 0x8001_0180_8001_0183,
];

/// All NaNs are one key, so a stable sort leaves them in their order.
fn nan_last<K: Number>(a: &K, b: &K) -> Ordering {
    let [a, b] = [a, b].map(|key| f64::from_number(*key));
    if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(&b) }
}

/// The keys are any bits, so floats have both zeros, infinities and NaNs among them.
fn sorts_any_bits<K: Number + bytemuck::Pod>(
    case: &mut Case,
    len: usize,
    order: fn(&K, &K) -> Ordering,
) -> Result<()> {
    for skew in &SKEWS[..if is_simulated() { 1 } else { SKEWS.len() }] {
        let key =
            |random: &mut _| bytemuck::pod_read_unaligned::<K>(&skew(random).to_ne_bytes()[..size_of::<K>()]);
        let mut keys = case.values(len, key);
        let mut on_device = case.queue.upload(&keys)?;
        case.queue.sort(&mut on_device)?;
        keys.sort_by(order);
        assert_same::<u8>(
            bytemuck::cast_slice(&case.queue.download(&on_device)?),
            bytemuck::cast_slice(&keys),
        );
    }
    Ok(())
}

#[test]
fn every_scalar_is_a_key() -> Result<()> {
    once(|case| {
        let len = if is_simulated() { 100 } else { 20_000 };
        sorts_any_bits(case, len, u8::cmp)?;
        sorts_any_bits(case, len, i8::cmp)?;
        sorts_any_bits(case, len, u16::cmp)?;
        sorts_any_bits(case, len, i16::cmp)?;
        sorts_any_bits(case, len, u32::cmp)?;
        sorts_any_bits(case, len, i32::cmp)?;
        sorts_any_bits(case, len, u64::cmp)?;
        sorts_any_bits(case, len, i64::cmp)?;
        sorts_any_bits(case, len, nan_last::<f16>)?;
        sorts_any_bits(case, len, nan_last::<f32>)?;
        if has("fp64") { sorts_any_bits(case, len, nan_last::<f64>) } else { Ok(()) }
    })
}

#[test]
fn any_length_is_sorted() -> Result<()> {
    with_each_strategy(|case| {
        case.lengths().into_iter().try_for_each(|len| sorts_any_bits(case, len, nan_last::<f32>))
    })
}

fn sorts_stably<K: Integer, V: ClType + PartialEq + std::fmt::Debug>(
    case: &mut Case,
    key: fn(u64) -> K,
    value: fn(usize) -> V,
) -> Result<()> {
    for (len, skew) in case.lengths().into_iter().rev().zip(SKEWS.into_iter().cycle()) {
        let (keys, values) =
            (case.values(len, |random| key(skew(random))), (0..len).map(value).collect::<Vec<_>>());
        let queue = &case.queue;
        let (mut sorted_keys, mut sorted_values) = (queue.upload(&keys)?, queue.upload(&values)?);
        queue.sort_pairs(&mut sorted_keys, &mut sorted_values)?;
        let found: Vec<_> =
            queue.download(&sorted_keys)?.into_iter().zip(queue.download(&sorted_values)?).collect();
        let mut expected: Vec<_> = keys.into_iter().zip(values).collect();
        expected.sort_by_key(|(key, _)| *key);
        assert_same(&found, &expected);
    }
    Ok(())
}

#[test]
fn pairs_keep_their_order_with_values_wider_than_the_keys() -> Result<()> {
    with_each_strategy(|case| sorts_stably(case, |bits| bits as i16, |index| index as u64))
}

#[test]
fn pairs_keep_their_order_with_values_too_large_for_a_tile() -> Result<()> {
    with_each_strategy(|case| {
        sorts_stably(case, |bits| bits as u8, |index| [index as u32, 1, 2, 3, !index as u32])
    })
}

#[test]
fn structs_are_sorted_by_a_key_that_reads_a_table() -> Result<()> {
    #[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Parcel {
        town: u32,
        number: u32,
    }

    once(|case| {
        let (len, distances) = (case.long(), case.values(50, |random| random.f32() - 0.5));
        let mut parcels =
            case.values(len, |random| Parcel { town: random.u32(..50), number: random.u32(..) });
        let queue = &case.queue;
        let (mut on_device, table) = (queue.upload(&parcels)?, queue.upload(&distances)?);
        queue.sort_by_key(&mut on_device, device_fn!(|parcel| table[parcel.town as usize]))?;
        parcels.sort_by(|a, b| distances[a.town as usize].total_cmp(&distances[b.town as usize]));
        assert_same(&queue.download(&on_device)?, &parcels);
        Ok(())
    })
}
