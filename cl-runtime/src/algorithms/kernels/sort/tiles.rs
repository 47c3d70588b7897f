//! One pass of the sort on a GPU.
//!
//! A group first sorts its tile by the digit in local memory, so that what it then writes lies in long
//! stretches. Each warp owns a stretch of the tile and ranks it a row at a time, which keeps equal digits in
//! order. The items share the bookkeeping for the digits: one each in a full group, and several neighbouring
//! ones in a smaller group.

use cl_runtime::prelude::*;

use super::digits::{DIGITS, LARGEST_STAGED, digit};
use crate::algorithms::kernels::look_back::take_ticket;
use crate::algorithms::kernels::pieces::{for_each_row, piece};
use crate::algorithms::runner::{Runner, Tiling, WARP};
use crate::memory::STAMP_UNIT;

/// The local memory that ranking takes for each item: two words for each digit in each warp.
const RANKING_BYTES: usize = 8 * DIGITS / WARP;

/// How many earlier tiles a look-back reads at once.
const REACH: usize = 4;

/// A tile's word is stamped anew when it has the tile's own count, and when it has that of all through it.
pub const STAGES_OF_PASS: usize = 2;

/// Up to so many full tiles, an input is too short to keep a large GPU busy, and gets tiles of half the size.
const FEW_TILES: usize = 128;

kernel_variant! {
    pub struct ScatterTiles {
        /// A power of two, up to the number of digits. Look-back needs an item for each.
        pub group: usize = DIGITS,
        rows: usize = 1,
        /// Those of a short tile.
        fewer_rows: usize = 1,
        pub looks_back: bool = false,
        has_values: bool = false,
        /// The bytes of local memory for each element.
        width: usize = 4,
    }
}

impl ScatterTiles {
    /// `None` if the device is to sort in runs.
    pub fn suited<K, V>(runner: &Runner, has_values: bool) -> Option<Self> {
        let fitting = (runner.device().local_mem_size / 2 / RANKING_BYTES as u64).clamp(1, DIGITS as u64);
        let group = runner.tiling_within(Tiling { group: fitting as usize, rows: 1 }, 1)?.group;
        let is_staged = has_values && size_of::<V>() <= LARGEST_STAGED;
        let width = size_of::<K>().max(if is_staged { size_of::<V>() } else { 1 });
        let rows = (runner.tile_bytes() / (group * width.max(4))).clamp(1, 32);
        let looks_back = runner.looks_back() && group == DIGITS;
        let fewer_rows = if looks_back { rows.div_ceil(2) } else { rows };
        Some(Self { group, rows, fewer_rows, looks_back, has_values, width })
    }

    /// The keys of each tile, if there are `len` in all.
    pub fn size_for(&self, len: usize) -> usize {
        self.group * if len <= FEW_TILES * self.group * self.rows { self.fewer_rows } else { self.rows }
    }

    /// The board has the first place of each digit in each pass, a ticket counter for each pass, and each
    /// tile's words.
    pub fn board_len<K>(tiles: usize) -> usize {
        (size_of::<K>() + 1 + tiles) * DIGITS
    }
}

/// What one group does in one launch.
#[device]
#[derive(Clone, Copy)]
struct Turn {
    pass: usize,
    tile: usize,
    /// The first of the pass's stamps.
    counted: u64,
}

/// A group's local memory.
#[device]
struct Room<'a> {
    /// For each warp and digit: first a count, and then the next free slot in the tile.
    counters: &'a mut [u32],
    /// As many, for `rank_by_mask`.
    masks: &'a mut [u32],
    /// The keys pass through here, and after them the values.
    staged: &'a mut [u64],
    /// For each digit, what to add to a slot in the tile to get its place in the output.
    shifts: &'a mut [u64],
}

#[device]
impl ScatterTiles {
    /// `table` is the board. Without look-back, it has the first place for each digit, and within that for
    /// each tile.
    #[kernel]
    #[work_group(self.group)]
    pub fn scatter_tiles<K: Number, V: ClType>(
        &self,
        pass: usize,
        size: usize,
        table: &mut [u64],
        stamp: u64,
        keys: &[K],
        values: &[V],
        keys_out: &mut [K],
        values_out: &mut [V],
    ) {
        let tile = match self.looks_back {
            true => take_ticket(table, stamp, size_of::<K>() * DIGITS + pass),
            false => group_id(0),
        };
        let counters = self.group / WARP * DIGITS;
        let room = Room {
            counters: local_array(counters),
            masks: local_array(if self.looks_back { 1 } else { counters }),
            staged: local_array(self.group * self.rows * self.width / 8),
            shifts: local_array(DIGITS),
        };
        let counted = stamp + (STAGES_OF_PASS * pass + 1) as u64 * STAMP_UNIT;
        let (turn, from, to) = (Turn { pass, tile, counted }, (keys, values), (keys_out, values_out));
        // Each size has code of its own, so that the keys stay in registers.
        if self.fewer_rows < self.rows && size == self.group * self.fewer_rows {
            self.scatter_tile(self.fewer_rows, turn, room, table, from, to);
        } else {
            self.scatter_tile(self.rows, turn, room, table, from, to);
        }
    }

    fn scatter_tile<K: Number, V: ClType>(
        &self,
        rows: usize,
        turn: Turn,
        Room { counters, masks, staged, shifts }: Room,
        table: &mut [u64],
        (keys, values): (&[K], &[V]),
        (keys_out, values_out): (&mut [K], &mut [V]),
    ) {
        let (Turn { pass, tile, counted }, item) = (turn, local_id(0));
        let (warp, warps) = (item / WARP, self.group / WARP);
        let digits_of_item = DIGITS / self.group;
        let first_digit = item * digits_of_item;
        let first_slot = warp * WARP * rows + item % WARP;
        // SAFETY: the table comes from counting these keys, so each has a place of its own below the common
        // length. Ranks are below the tile's size, and only slots below `count` touch the keys and values.
        unsafe {
            let (start, count) = piece(tile, self.group * rows, keys.len());
            // The last tile is filled up with the greatest key, which stays behind all the real ones.
            let mut own = private_array(K::from_sort_key(u64::MAX), rows);
            for_each_row(rows, first_slot, WARP, count, |row, slot| {
                *own.get_unchecked_mut(row) = *keys.get_unchecked(start + slot);
            });

            let own_counters = warp * DIGITS;
            #[unroll]
            for key in own.iter() {
                atomic_add(counters.get_unchecked_mut(own_counters + digit(*key, pass) as usize), 1);
            }
            barrier();
            let (mut with_digits, mut with_any) = (private_array(0u32, digits_of_item), 0);
            #[unroll]
            for (nth, with_digit) in with_digits.iter_mut().enumerate() {
                #[unroll]
                for warp in 0..warps {
                    *with_digit += *counters.get_unchecked(warp * DIGITS + first_digit + nth);
                }
                with_any += *with_digit;
            }
            if self.looks_back && tile > 0 {
                publish::<K>(table, tile, counted + with_any as u64);
            }
            let mut digit_slot = group_exclusive_scan(with_any, 0, |a, b| a + b).0;
            let mut slot = digit_slot;
            #[unroll]
            for nth in 0..digits_of_item {
                #[unroll]
                for warp in 0..warps {
                    let counter = counters.get_unchecked_mut(warp * DIGITS + first_digit + nth);
                    (*counter, slot) = (slot, slot + *counter);
                }
            }
            barrier();

            let (staged_keys, staged_values) = (staged.as_mut_ptr() as *mut K, staged.as_mut_ptr() as *mut V);
            let mut ranks = private_array(0u32, rows);
            #[unroll]
            for (key, rank) in own.iter().zip(ranks.iter_mut()) {
                let counter = own_counters + digit(*key, pass) as usize;
                *rank = match self.looks_back {
                    true => rank_by_ballots(digit(*key, pass), counters.get_unchecked_mut(counter)),
                    false => {
                        rank_by_mask(masks.get_unchecked_mut(counter), counters.get_unchecked_mut(counter))
                    }
                };
                staged_keys.add(*rank as usize).write(*key);
            }

            #[unroll]
            for (nth, with_digit) in with_digits.iter().enumerate() {
                let place = self.first_place::<K>(table, turn, first_digit + nth, *with_digit);
                *shifts.get_unchecked_mut(first_digit + nth) = place.wrapping_sub(digit_slot as u64);
                digit_slot += *with_digit;
            }
            barrier();
            let place_of = |digit: u32, slot: usize| {
                shifts.get_unchecked(digit as usize).wrapping_add(slot as u64) as usize
            };
            let mut digits = private_array(0u32, rows);
            for_each_row(rows, item, self.group, count, |row, slot| {
                let key = staged_keys.add(slot).read();
                *digits.get_unchecked_mut(row) = digit(key, pass);
                *keys_out.get_unchecked_mut(place_of(digit(key, pass), slot)) = key;
            });

            if self.has_values && size_of::<V>() <= LARGEST_STAGED {
                barrier();
                for_each_row(rows, first_slot, WARP, count, |row, slot| {
                    staged_values
                        .add(*ranks.get_unchecked(row) as usize)
                        .write(*values.get_unchecked(start + slot));
                });
                barrier();
                for_each_row(rows, item, self.group, count, |row, slot| {
                    let place = place_of(*digits.get_unchecked(row), slot);
                    *values_out.get_unchecked_mut(place) = staged_values.add(slot).read();
                });
            } else if self.has_values {
                for_each_row(rows, first_slot, WARP, count, |row, slot| {
                    let place =
                        place_of(digit(*own.get_unchecked(row), pass), *ranks.get_unchecked(row) as usize);
                    *values_out.get_unchecked_mut(place) = *values.get_unchecked(start + slot);
                });
            }
        }
    }

    /// Where the tile's first key with this digit goes.
    ///
    /// # Safety
    ///
    /// The table must be that of `scatter_tiles`, and have this tile. The digit must be one of the item's
    /// own.
    unsafe fn first_place<K>(
        &self,
        table: &mut [u64],
        Turn { pass, tile, counted }: Turn,
        digit: usize,
        with_digit: u32,
    ) -> u64 {
        let mut place = 0;
        // SAFETY: the caller's promise; only earlier tiles are read.
        unsafe {
            if !self.looks_back {
                return *table.get_unchecked(digit * group_count(0) + tile);
            }
            if tile == 0 {
                place = *table.get_unchecked(pass * DIGITS + digit) % STAMP_UNIT;
            }
            let placed = counted + STAMP_UNIT;
            let mut unseen = tile;
            while unseen > 0 {
                let mut words = private_array(0u64, REACH);
                #[unroll]
                for (back, word) in words.iter_mut().enumerate() {
                    *word = atomic_load(word_of::<K>(table, unseen.saturating_sub(back + 1)));
                }
                #[unroll]
                for word in words.iter() {
                    if *word < counted || unseen == 0 {
                        break;
                    }
                    place += *word % STAMP_UNIT;
                    unseen = if *word >= placed { 0 } else { unseen - 1 };
                }
            }
            publish::<K>(table, tile, placed + place + with_digit as u64);
        }
        place
    }
}

/// A tile's word for this item's digit.
///
/// # Safety
///
/// The board must have the tile.
#[device]
unsafe fn word_of<K>(board: &mut [u64], tile: usize) -> &mut u64 {
    // SAFETY: the caller's promise.
    unsafe { board.get_unchecked_mut((size_of::<K>() + 1 + tile) * DIGITS + local_id(0)) }
}

/// # Safety
///
/// As for [`word_of`].
#[device]
unsafe fn publish<K>(board: &mut [u64], tile: usize, word: u64) {
    // SAFETY: the caller's promise.
    atomic_swap(unsafe { word_of::<K>(board, tile) }, word);
}

/// Gives the lanes of a warp that share a digit, and so a counter, its next numbers in their order.
#[device]
fn rank_by_ballots(digit: u32, counter: &mut u32) -> u32 {
    let mut others = 0;
    #[unroll]
    for bit in 0..8u32 {
        let in_every_lane = ((digit << (31 - bit)) as i32 >> 31) as u32;
        others |= sub_group_ballot(in_every_lane != 0) as u32 ^ in_every_lane;
    }
    let peers = !others;
    let lane = (local_id(0) % WARP) as u32;
    let (earlier, last) = ((peers & ((1 << lane) - 1)).count_ones(), 31 - peers.leading_zeros());
    let first = if lane == last { atomic_add(counter, earlier + 1) } else { 0 };
    sub_group_shuffle(first, last as usize % WARP) + earlier
}

/// The same for any device. The lanes find each other in `mask`, which is 0 before and after.
#[device]
fn rank_by_mask(mask: &mut u32, counter: &mut u32) -> u32 {
    let own_bit = 1u32 << (local_id(0) % WARP);
    atomic_or(mask, own_bit);
    barrier();
    let (peers, first) = (*mask, *counter);
    barrier();
    let earlier = (peers & (own_bit - 1)).count_ones();
    if earlier == 0 {
        (*mask, *counter) = (0, first + peers.count_ones());
    }
    barrier();
    first + earlier
}
