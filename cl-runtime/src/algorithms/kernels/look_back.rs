//! Combines the totals of a launch's groups within that launch, on a board.
//!
//! For a scan, a tile learns what all the earlier ones add up to, after Merrill and Garland's look-back.
//! Tiles are handed out by ticket, so a group waits only for groups that have already started. Each tile
//! publishes its own total, and later the total of everything through it. A tile then combines the second
//! kind from exactly one group's size back with the first kind from the tiles between.
//!
//! Neither that grouping nor a reduction's depends on timing, so floats give the same bits on every run.
//!
//! A value travels in words that each have 32 of its bits and the stamp. So a reader needs no fence.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::pieces::{join, piece};
use crate::algorithms::runner::Runner;
use crate::memory::{Board, STAMP_UNIT};

/// Room for [`look_back`] or [`total_of_grid`], with so many groups.
pub fn new_board<V>(runner: &Runner, groups: usize) -> Result<Board<'_>> {
    runner.queue.board(2 * groups * (1 + words_of::<V>()), 1)
}

#[device]
fn words_of<V>() -> usize {
    size_of::<V>().div_ceil(4)
}

/// Adds to a word's payload, which starts at 0, and gives the payload from before.
#[device]
pub fn add_to(word: &mut u64, stamp: u64, amount: u64) -> u64 {
    atomic_max(word, stamp);
    atomic_add(word, amount) % STAMP_UNIT
}

/// How many groups have come to this counter before.
#[device]
pub fn take_ticket(board: &mut [u64], stamp: u64, counter: usize) -> usize {
    let ticket = match board.get_mut(counter) {
        Some(counter) if local_id(0) == 0 => add_to(counter, stamp, 1),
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
/// The board must be from [`new_board`], for `V` and one tile a group, and `tile` a ticket from its first
/// word.
#[device]
pub unsafe fn look_back<V: ClType>(
    board: &mut [u64],
    stamp: u64,
    tile: usize,
    total: V,
    op: &impl Fn(V, V) -> V,
) -> Option<V> {
    let (item, group) = (local_id(0), local_size(0));
    let (running, place) = (group_count(0), |entry: usize| 1 + entry * words_of::<V>());
    // SAFETY: the board has two entries for each tile, and no later tile than this one is named.
    unsafe {
        if item == 0 {
            publish(board, stamp, place(tile), total);
        }
        let mut found = None;
        if tile + item >= group {
            let entry = tile + item - group + if item == 0 { running } else { 0 };
            found = Some(wait_for(board, stamp, place(entry), total));
        }
        let before = if group == 1 { found } else { group_reduce(found, |a, b| join(a, b, op)) };
        if item == 0 {
            publish(board, stamp, place(running + tile), before.map_or(total, |before| op(before, total)));
        }
        before
    }
}

/// Gives one group the totals of all the groups, combined.
///
/// Neighbouring groups form a *team*, with a member for each item of a group. The last to arrive combines the
/// team's totals, and takes the result to a team of the next round.
///
/// # Safety
///
/// The board must be from [`new_board`], for `V` and this launch's groups, which have several items.
#[device]
pub unsafe fn total_of_grid<V: ClType>(
    board: &mut [u64],
    stamp: u64,
    mut total: V,
    (identity, op): (V, &impl Fn(V, V) -> V),
) -> Option<V> {
    let (item, group) = (local_id(0), local_size(0));
    let (mut own, mut rivals, mut earlier, mut is_left) = (group_id(0), group_count(0), 0, true);
    while is_left && rivals > 1 {
        // Each entry starts with a counter, and a team uses that of its first member.
        let counter = |member: usize| (earlier + member) * (1 + words_of::<V>());
        let (first, members) = piece(own / group, group, rivals);
        // SAFETY: each round has at most half the rivals of the last, so all take two entries for each group.
        unsafe {
            if item == 0 {
                publish(board, stamp, counter(own) + 1, total);
            }
            is_left = take_ticket(board, stamp, counter(first)) + 1 == members;
            total = identity;
            if is_left && item < members {
                total = wait_for(board, stamp, counter(first + item) + 1, total);
            }
        }
        total = group_reduce(total, op);
        (own, earlier, rivals) = (own / group, earlier + rivals, rivals.div_ceil(group));
    }
    is_left.then_some(total)
}

/// # Safety
///
/// The board must have the words of a `V` from `start` on.
#[device]
unsafe fn publish<V: ClType>(board: &mut [u64], stamp: u64, start: usize, mut value: V) {
    let bytes = &mut value as *mut V as *mut u8;
    #[unroll]
    for word in 0..words_of::<V>() {
        let mut bits = stamp;
        #[unroll]
        for byte in 0..(size_of::<V>() - 4 * word).min(4) {
            // SAFETY: the byte is within the value.
            bits |= (unsafe { bytes.add(4 * word + byte).read() } as u64) << (8 * byte);
        }
        // SAFETY: the caller's promise.
        atomic_swap(unsafe { board.get_unchecked_mut(start + word) }, bits);
    }
}

/// Overwrites `value` with one that is published, once that is there.
///
/// # Safety
///
/// As for [`publish`].
#[device]
unsafe fn wait_for<V: ClType>(board: &mut [u64], stamp: u64, start: usize, mut value: V) -> V {
    let bytes = &mut value as *mut V as *mut u8;
    let mut is_whole = false;
    while !is_whole {
        is_whole = true;
        #[unroll]
        for word in 0..words_of::<V>() {
            // SAFETY: the caller's promise.
            let bits = atomic_load(unsafe { board.get_unchecked_mut(start + word) });
            is_whole &= bits >= stamp;
            #[unroll]
            for byte in 0..(size_of::<V>() - 4 * word).min(4) {
                // SAFETY: the byte is within the value, and any bits are a valid `ClType`.
                unsafe { bytes.add(4 * word + byte).write((bits >> (8 * byte)) as u8) };
            }
        }
    }
    value
}
