//! A race's message has both lines, both items and the element, and says what to do.

use cl_runtime::prelude::*;
use cl_runtime::{Grid, Result};

use crate::race_in;
use crate::support::queue;

/// The message of a launch's race, with each line's number counted from `first`.
fn message(first: u32, launch: impl FnOnce(&Queue) -> Result<()>) -> String {
    let queue = queue();
    let fault = race_in(|| launch(&queue).and_then(|()| queue.finish()));
    let relative =
        |text: String, line| text.replace(&format!("{}:{}", file!(), first + line), &format!("line {line}"));
    (1..20).rev().fold(fault.message, relative)
}

#[track_caller]
fn assert_has(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn an_update_needs_an_atomic() {
    let first = line!();
    #[kernel]
    fn count(counts: &mut [u32]) {
        counts[5] += 1;
    }

    assert_has(
        &message(first, |queue| count(queue, 2, &mut queue.zeros(8)?)),
        &[
            "a race on `counts[5]`",
            "--> line 3: work-item [0, 0, 0]",
            "--> line 3: work-item [1, 0, 0]",
            "|  counts[5] += 1;",
            "help: update it with an atomic operation, such as `atomic_add(&mut counts[..], value)`",
            "help: if the race is meant, put `#[racy]` on `counts`",
        ],
    );
}

#[test]
fn a_tile_needs_a_barrier_at_a_line() {
    let first = line!();
    #[kernel]
    #[work_group(2)]
    fn exchange(turns: u32, out: &mut [u32]) {
        let tile = local_array::<u32>(2);
        for turn in 0..turns {
            tile[local_id(0)] = turn;
            if turns > 1 {
                barrier();
            }
            out[global_id(0)] += tile[1 - local_id(0)];
        }
    }

    let text = message(first, |queue| {
        queue.watch(true);
        exchange(queue, 2, 2, &mut queue.zeros(2)?)
    });
    assert_has(
        &text,
        &["a race on `tile[", "call `barrier()` after line 10, before the loop comes back to line 6"],
    );
    assert!(!text.contains("racy"), "{text}");

    let first = line!();
    #[kernel]
    #[work_group(2)]
    fn exchange_once(out: &mut [u32]) {
        let tile = local_array::<u32>(2);
        tile[local_id(0)] = 1;
        out[global_id(0)] = tile[1 - local_id(0)];
    }

    let text = message(first, |queue| exchange_once(queue, 2, &mut queue.zeros(2)?));
    assert_has(
        &text,
        &["--> line 5", "writes it", "--> line 6", "reads it", "help: call `barrier()` before line 6"],
    );
}

#[test]
fn a_barrier_is_asked_for_where_every_item_comes() {
    let first = line!();
    #[kernel]
    #[work_group(2)]
    fn total(out: &mut [u32]) {
        let tile = local_array::<u32>(2);
        tile[local_id(0)] = 1;
        if local_id(0) == 0 {
            out[0] = tile[1];
        }
    }

    let text = message(first, |queue| total(queue, 2, &mut queue.zeros(1)?));
    assert_has(&text, &["--> line 7", "help: call `barrier()` before line 6"]);

    let first = line!();
    #[kernel]
    #[work_group(2)]
    fn hasty(waits: u32, out: &mut [u32]) {
        let tile = local_array::<u32>(2);
        tile[local_id(0)] = 1;
        if waits == 1 {
            barrier();
        }
        out[global_id(0)] = tile[1 - local_id(0)];
    }

    let text = message(first, |queue| hasty(queue, 2, 0, &mut queue.zeros(2)?));
    assert_has(&text, &["help: see that a `barrier()` runs between line 5 and line 9"]);
}

#[test]
fn a_grid_with_a_dimension_too_many_is_named() {
    #[kernel]
    fn double(values: &mut [u32]) {
        values[global_id(0)] *= 2;
    }

    let text = message(line!(), |queue| double(queue, [4, 2], &mut queue.zeros(4)?));
    assert_has(&text, &["help: the kernel never asks for an id along dimension 1"]);
}

#[test]
fn a_stencil_needs_a_second_buffer_and_names_items_of_any_grid() {
    let first = line!();
    #[kernel]
    fn smooth(cells: &mut [u32]) {
        let id = [global_id(0), global_id(1), global_id(2)];
        if id == [11, 22, 31] {
            cells[3] = 1;
        } else if id == [14, 21, 33] {
            cells[0] = cells[3];
        }
    }

    let grid = Grid::new([6, 4, 4]).offset([10, 20, 30]).local([3, 2, 2]);
    assert_has(
        &message(first, |queue| smooth(queue, grid, &mut queue.zeros(4)?)),
        &[
            "a race on `cells[3]`: items of two groups",
            "--> line 5: work-item [11, 22, 31] writes it",
            "--> line 7: work-item [14, 21, 33] reads it",
            "help: write the results to a second buffer",
        ],
    );
}
