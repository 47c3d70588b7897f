//! One pass of the sort on a CPU.
//!
//! A work-item first sorts its run by the digit in local memory, which stays in the core's cache, and then
//! copies each digit's stretch out. Writing straight to 256 places takes half as long again.

use cl_runtime::prelude::*;

use super::digits::{DIGITS, LARGEST_STAGED, digit};
use crate::algorithms::kernels::pieces::piece;

const LARGEST_RUN_BYTES: u64 = 256 << 10;

kernel_variant! {
    pub struct ScatterRuns {
        pub size: usize = 1,
        has_values: bool = false,
    }
}

impl ScatterRuns {
    pub fn suited<K, V>(device: &DeviceInfo, has_values: bool) -> Self {
        let is_staged = has_values && size_of::<V>() <= LARGEST_STAGED;
        let width = size_of::<K>() + if is_staged { size_of::<V>() } else { 0 };
        Self { size: LARGEST_RUN_BYTES.min(device.local_mem_size / 2) as usize / width, has_values }
    }
}

#[device]
impl ScatterRuns {
    /// `starts` has the first place for each digit, and within that for each run.
    #[kernel]
    #[work_group(1)]
    pub fn scatter_runs<K: Number, V: ClType>(
        &self,
        pass: usize,
        starts: &[u64],
        keys: &[K],
        values: &[V],
        keys_out: &mut [K],
        values_out: &mut [V],
    ) {
        let (start, count) = piece(group_id(0), self.size, keys.len());
        let is_staged = self.has_values && size_of::<V>() <= LARGEST_STAGED;
        let staged_keys = local_array::<K>(self.size);
        let staged_values = local_array::<V>(if is_staged { self.size } else { 0 });
        // For each digit: its next slot in local memory, and what to add to a slot to get its place in the
        // output.
        let (mut slots, mut shifts) = ([0u32; DIGITS], [0usize; DIGITS]);
        // SAFETY: `starts` comes from counting these keys, so each has a slot of its own below `count`, and a
        // place of its own below the common length.
        unsafe {
            let mut slot = 0;
            for digit in 0..DIGITS {
                let entry = digit * group_count(0) + group_id(0);
                let first = *starts.get_unchecked(entry) as usize;
                *slots.get_unchecked_mut(digit) = slot as u32;
                *shifts.get_unchecked_mut(digit) = first.wrapping_sub(slot);
                slot += starts.get(entry + 1).map_or(keys.len(), |next| *next as usize) - first;
            }
            for index in start..start + count {
                let key = *keys.get_unchecked(index);
                let digit = digit(key, pass) as usize;
                let slot = *slots.get_unchecked(digit) as usize;
                *slots.get_unchecked_mut(digit) = slot as u32 + 1;
                *staged_keys.get_unchecked_mut(slot) = key;
                if is_staged {
                    *staged_values.get_unchecked_mut(slot) = *values.get_unchecked(index);
                } else if self.has_values {
                    let place = shifts.get_unchecked(digit).wrapping_add(slot);
                    *values_out.get_unchecked_mut(place) = *values.get_unchecked(index);
                }
            }
            let mut first = 0;
            for (&end, &shift) in slots.iter().zip(shifts.iter()) {
                for slot in first..end as usize {
                    *keys_out.get_unchecked_mut(shift.wrapping_add(slot)) = *staged_keys.get_unchecked(slot);
                    if is_staged {
                        *values_out.get_unchecked_mut(shift.wrapping_add(slot)) =
                            *staged_values.get_unchecked(slot);
                    }
                }
                first = end as usize;
            }
        }
    }
}
