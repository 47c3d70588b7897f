//! Tells a tile what all the earlier ones add up to, within one launch. After Merrill and Garland's
//! look-back.
//!
//! Tiles are handed out by ticket, so a group waits only for groups that have already started. Each tile
//! publishes its own total, and later the total of everything through it. A tile then combines the second
//! kind from exactly one group's size back with the first kind from the tiles between. That grouping does not
//! depend on timing, so floats give the same bits on every run.
//!
//! A value travels in 64-bit words, each with 32 of its bits and a mark. So a reader needs no fence.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Scratch};

use super::each::cleared;
use super::pieces::join;
use crate::algorithms::runner::Runner;

const PUBLISHED: u64 = 1 << 32;

/// The ticket counter, then each tile's own total, then each tile's running total.
pub fn new_board<V>(runner: &Runner, tiles: usize) -> Result<Scratch<u64>> {
    cleared(runner, 1 + 2 * tiles * words_of::<V>())
}

#[device]
fn words_of<V>() -> usize {
    size_of::<V>().div_ceil(4)
}

/// The group's tile. That word of the board must start at 0.
#[device]
pub fn take_ticket(board: &mut [u64], counter: usize) -> usize {
    let ticket = match board.get_mut(counter) {
        Some(counter) if local_id(0) == 0 => atomic_add(counter, 1),
        _ => 0,
    };
    // An item that is alone needs no barrier, which would keep a CPU's compiler from vectorising the kernel's
    // loops.
    (if local_size(0) == 1 { ticket } else { group_broadcast(ticket, 0) }) as usize
}

/// The totals of the tiles before `tile`, combined in order.
///
/// # Safety
///
/// The board must be from [`new_board`], for `V` and one tile a group, and `tile` from [`take_ticket`].
#[device]
pub unsafe fn look_back<V: ClType>(
    board: &mut [u64],
    tile: usize,
    total: V,
    op: &impl Fn(V, V) -> V,
) -> Option<V> {
    let (item, group) = (local_id(0), local_size(0));
    let running = group_count(0);
    // SAFETY: the board has two entries for each tile, and no later tile than this one is named.
    unsafe {
        if item == 0 {
            publish(board, tile, total);
        }
        let mut found = None;
        if tile + item >= group {
            found = Some(wait_for(board, tile + item - group + if item == 0 { running } else { 0 }, total));
        }
        let before = if group == 1 { found } else { group_reduce(found, |a, b| join(a, b, op)) };
        if item == 0 {
            publish(board, running + tile, before.map_or(total, |before| op(before, total)));
        }
        before
    }
}

/// # Safety
///
/// The board must have this entry.
#[device]
unsafe fn publish<V: ClType>(board: &mut [u64], entry: usize, mut value: V) {
    let bytes = &mut value as *mut V as *mut u8;
    #[unroll]
    for word in 0..words_of::<V>() {
        let mut bits = PUBLISHED;
        #[unroll]
        for byte in 0..(size_of::<V>() - 4 * word).min(4) {
            // SAFETY: the byte is within the value.
            bits |= (unsafe { bytes.add(4 * word + byte).read() } as u64) << (8 * byte);
        }
        // SAFETY: the caller's promise.
        atomic_swap(unsafe { board.get_unchecked_mut(1 + entry * words_of::<V>() + word) }, bits);
    }
}

/// Overwrites `value` with an entry, once that is there.
///
/// # Safety
///
/// The board must have this entry.
#[device]
unsafe fn wait_for<V: ClType>(board: &mut [u64], entry: usize, mut value: V) -> V {
    let bytes = &mut value as *mut V as *mut u8;
    let mut marks = 0;
    while marks == 0 {
        marks = PUBLISHED;
        #[unroll]
        for word in 0..words_of::<V>() {
            // SAFETY: the caller's promise.
            let bits = atomic_load(unsafe { board.get_unchecked_mut(1 + entry * words_of::<V>() + word) });
            marks &= bits;
            #[unroll]
            for byte in 0..(size_of::<V>() - 4 * word).min(4) {
                // SAFETY: the byte is within the value, and any bits are a valid `ClType`.
                unsafe { bytes.add(4 * word + byte).write((bits >> (8 * byte)) as u8) };
            }
        }
    }
    value
}
