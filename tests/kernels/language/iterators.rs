//! Iterators run their closures for the items that std runs them for, and count rightly at the ends of their
//! types.

use cl_runtime::prelude::*;

use crate::support::{fails_with, queue};

agree!(
    skipped_items_are_made stepped_over_items_are_made items_beyond_a_reversed_take_are_made
    zip_makes_the_items_that_std_does widest_ranges endless_ranges long_jumps
    iterators_in_variables
    any_adaptor_after_a_filter
);

#[device]
fn mix(so_far: u32, next: u32) -> u32 {
    so_far.wrapping_mul(31).wrapping_add(next)
}

/// Notes an item, and gives all that was noted.
#[device]
fn noted(seen: &mut u32, item: u32) -> u32 {
    *seen = mix(*seen, item + 1);
    *seen
}

#[device]
fn skipped_items_are_made(x: u32) -> u32 {
    let (mut run, mut seen) = (0, 0);
    let running = |item: &u32| {
        run += *item;
        run
    };
    let last = [10, 1].iter().map(running).skip(1).last();
    let rest = (0..5).map(|item| noted(&mut seen, item)).skip(x as usize % 8).fold(0, mix);
    mix(last.unwrap_or(0), mix(rest, seen))
}

#[device]
fn stepped_over_items_are_made(x: u32) -> u32 {
    let (mut forwards, mut backwards, mut total, step) = (0, 0, 0, 1 + x as usize % 4);
    for item in (0..7).map(|item| noted(&mut forwards, item)).step_by(step) {
        total = mix(total, item);
        if item % 5 == 0 {
            break;
        }
    }
    total = (0..7).map(|item| noted(&mut backwards, item)).step_by(step).rev().fold(total, mix);
    mix(total, mix(forwards, backwards))
}

#[device]
fn items_beyond_a_reversed_take_are_made(x: u32) -> u32 {
    let mut seen = 0;
    let total = (0..5).map(|item| noted(&mut seen, item)).take(x as usize % 7).rev().fold(0, mix);
    mix(total, seen)
}

#[device]
fn zip_makes_the_items_that_std_does(x: u32) -> u32 {
    let (mut seen, mut total, len) = ([0; 4], 0, x % 7);
    let [by_index, by_next, by_fold, backwards] = &mut seen;
    for (a, b) in (0..4).map(|item| noted(by_index, item)).zip(0..len) {
        total = mix(total, a ^ b);
    }
    for (a, b) in (0..=3).map(|item| noted(by_next, item)).zip(0..len) {
        total = mix(total, a ^ b);
    }
    (0..=3).map(|item| noted(by_fold, item)).zip(0..len).for_each(|(a, b)| total = mix(total, a ^ b));
    for (a, b) in (0..4).map(|item| noted(backwards, item)).zip(0..len).rev() {
        total = mix(total, a ^ b);
    }
    seen.into_iter().fold(total, mix)
}

#[device]
fn mix_wide(so_far: u32, next: u64) -> u32 {
    mix(mix(so_far, next as u32), (next >> 32) as u32)
}

#[device]
fn widest_ranges(x: u32) -> u32 {
    let start = u64::from(x % 2);
    let twice_reversed = (start..=u64::MAX).rev().rev().take(2).fold(0, mix_wide);
    let thirds = (start as usize..=usize::MAX).step_by(usize::MAX / 3).map(|i| i as u64).fold(0, mix_wide);
    let beyond = (start as usize..=usize::MAX).skip(usize::MAX).count() as u32;
    let signed = (isize::MIN..=isize::MAX).rev().step_by(usize::MAX).map(|i| i as u64).fold(0, mix_wide);
    [twice_reversed, thirds, beyond, signed].into_iter().fold(0, mix)
}

#[device]
fn endless_ranges(x: u32) -> u32 {
    (u64::from(x)..)
        .step_by(usize::MAX / 4)
        .skip(1)
        .take(2)
        .zip(x..)
        .fold(0, |total, (a, b)| mix_wide(total ^ b, a))
}

/// Taken one by one, the items that these pass over would take centuries.
#[device]
fn long_jumps(x: u32) -> u32 {
    let (all, far) = (u64::from(x)..u64::MAX, usize::MAX / 5);
    let mut forwards = all.clone().skip(far).step_by(2).take(far + 9);
    let mut backwards = (x as usize..usize::MAX).skip(3).step_by(2).take(2 * far).rev();
    let items = [
        forwards.nth(far),
        forwards.nth(x as usize % 12),
        forwards.next(),
        all.skip(usize::MAX - 1).nth(far),
        backwards.nth(far).map(|item| item as u64),
        backwards.nth(far - x as usize % 3).map(|item| item as u64),
    ];
    items.iter().fold(0, |total, item| mix_wide(total, item.unwrap_or(7)))
}

#[device]
struct Cursor {
    rest: std::ops::Range<u32>,
}

#[device]
fn iterators_in_variables(x: u32) -> u32 {
    let items = [3, 1, 4, 1, 5, 9, 2, 6];
    let mut numbered = items.iter().enumerate().map(|(index, item)| index as u32 * item);
    let first = [numbered.next(), numbered.next_back(), numbered.nth(x as usize % 8)];
    let has_large = numbered.any(|item| item > 10);
    let mut cursor = Cursor { rest: 0..x % 9 };
    let found = cursor.rest.find(|item| item % 3 == 2);
    let some = cursor.rest.by_ref().take(2).fold(0, mix);
    let mut chunks = items.chunks(3).flat_map(|chunk| chunk.iter().rev());
    let ends = [chunks.next().copied(), chunks.next_back().copied(), found];
    let total = first.into_iter().chain(ends).fold(some, |total, item| mix(total, item.unwrap_or(99)));
    numbered.chain(cursor.rest).chain(chunks.copied()).fold(total + u32::from(has_large), mix)
}

#[device]
fn any_adaptor_after_a_filter(x: u32) -> u32 {
    let odd = || (0..12).filter(|item| (item ^ x) % 3 != 0);
    let zipped = odd().zip(odd().rev()).fold(0, |total, (a, b)| mix(total, a * 16 + b));
    odd().step_by(2).chain(odd().chain(1..3).rev().skip(2)).fold(zipped, mix)
}

#[test]
fn a_skipped_item_faults() {
    #[kernel]
    fn skip_first(indices: &[u32], table: &mut [u32]) {
        table[0] = indices.iter().map(|index| table[*index as usize]).skip(1).sum();
    }

    let queue = queue();
    let mut table = queue.zeros(2).unwrap();
    skip_first(&queue, 1, &queue.upload(&[7, 1]).unwrap(), &mut table).unwrap();
    fails_with(queue.finish(), &["the len is 2 but the index is 7"]);
}
