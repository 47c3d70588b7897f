//! Counts the keys' digits.

use cl_runtime::prelude::*;

use crate::algorithms::kernels::look_back::add_to;
use crate::algorithms::kernels::order::rank_of;
use crate::algorithms::kernels::pieces::{for_each_slot, piece};

/// How many values a digit has.
pub const DIGITS: usize = 256;

/// How many keys an item loads at a time.
pub const COUNTED_ROWS: usize = 16;

/// The bytes of the largest value that passes through local memory. A larger one is written straight to its
/// place.
pub const LARGEST_STAGED: usize = 8;

/// Keys with their values, which a pass reads or writes.
pub type Side<'a, K, V> = (&'a mut DeviceSlice<K>, &'a mut DeviceSlice<V>);

/// Below [`DIGITS`].
#[device]
pub fn digit<K: Number>(key: K, pass: usize) -> u32 {
    if size_of::<K>() <= 4 {
        (rank_of(key) as u32).wrapping_shr(8 * pass as u32) & 0xff
    } else {
        rank_of(key).wrapping_shr(8 * pass as u32) as u32 & 0xff
    }
}

kernel_variant! {
    pub struct CountDigits {
        /// To count every pass, it must have an item for each digit.
        pub group: usize = 1,
        pub counts_every_pass: bool = false,
    }
}

#[device]
impl CountDigits {
    /// Writes each piece's counts for one pass, by digit and then by piece. Or it adds up on a board, over
    /// all the pieces, how many keys have a lower digit: that is each digit's first place, by pass and then
    /// by digit.
    #[kernel]
    #[work_group(self.group)]
    pub fn count_digits<K: Number>(
        &self,
        first_pass: usize,
        size: usize,
        keys: &[K],
        counts: &mut [u64],
        stamp: u64,
    ) {
        let passes = if self.counts_every_pass { size_of::<K>() } else { 1 };
        let of_group = local_array::<u32>(passes * DIGITS);
        let (start, count) = piece(group_id(0), size, keys.len());
        // SAFETY: a piece lies within the keys, and there is a count for each digit of each pass.
        for_each_slot(COUNTED_ROWS, count, |slot| unsafe {
            let key = *keys.get_unchecked(start + slot);
            #[unroll]
            for pass in 0..passes {
                let digit = digit(key, if self.counts_every_pass { pass } else { first_pass });
                let count = of_group.get_unchecked_mut(pass * DIGITS + digit as usize);
                if self.group == 1 {
                    *count += 1;
                } else {
                    atomic_add(count, 1);
                }
            }
        });
        barrier();
        if self.counts_every_pass {
            #[unroll]
            for pass in 0..passes {
                let slot = pass * DIGITS + local_id(0);
                let count = of_group.get(slot).map_or(0, |count| *count);
                let lower = group_exclusive_scan(count, 0, |a, b| a + b).0;
                if let Some(place) = counts.get_mut(slot) {
                    add_to(place, stamp, lower as u64);
                }
            }
        } else {
            for_each_slot(1, DIGITS, |digit| {
                counts[digit * group_count(0) + group_id(0)] = of_group[digit] as u64
            });
        }
    }
}
