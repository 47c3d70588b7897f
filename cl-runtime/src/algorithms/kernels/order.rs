//! The order of keys in the sorts, `min` and `max`.
//!
//! Devices differ in the sign and payload of a NaN that they compute. So all NaNs count as one key, above
//! infinity. Other floats are in the order of `total_cmp`.

use cl_runtime::prelude::*;

/// A number in the keys' order. Only as many bits as a key has mean anything.
#[device]
pub fn rank_of<K: Number>(key: K) -> u64 {
    let (rank, lowest, highest) = (key.to_sort_key(), K::LOWEST.to_sort_key(), K::HIGHEST.to_sort_key());
    // Only a NaN lies outside that range. A GPU is quicker in 32 bits.
    let is_nan = if size_of::<K>() <= 4 {
        (rank as u32).wrapping_sub(lowest as u32) > (highest - lowest) as u32
    } else {
        rank.wrapping_sub(lowest) > highest - lowest
    };
    if is_nan { u64::MAX } else { rank }
}
