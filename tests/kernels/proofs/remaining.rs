//! Which checks a launch keeps, as a user sees it.

use cl_runtime::Error;
use cl_runtime::prelude::*;

use crate::support::queue;

const GATHER_LINE: u32 = line!() + 1;
#[kernel]
fn gather(from: &[u32], indices: &[u32], out: &mut [u32]) {
    let i = global_id(0);
    let index = indices[i] as usize;
    let value = from[index];
    out[i] = value;
}

/// The lines of `gather` that keep a check, from its first, each with whether it spoils the proof.
fn kept(queue: &Queue, out_len: usize) -> Vec<(u32, bool)> {
    let (from, indices) = (queue.upload(&[7, 8, 9]).unwrap(), queue.upload(&[2, 0]).unwrap());
    let mut out = queue.zeros(out_len).unwrap();
    let checks = queue.remaining_checks(|| gather(queue, 2, &from, &indices, &mut out)).unwrap();
    assert!(checks.iter().all(|check| check.kernel == "gather" && check.file == file!()));
    checks.iter().map(|check| (check.line - GATHER_LINE, check.spoils_proof)).collect()
}

#[test]
fn only_the_check_on_data_remains_unless_all_are_forced_or_a_slice_is_short() {
    let queue = queue();
    queue.force_checks(true);
    assert_eq!(kept(&queue, 2), [(3, false), (4, false), (5, false)]);
    queue.force_checks(false);
    assert_eq!(kept(&queue, 2), [(4, false)]);
    assert_eq!(kept(&queue, 1), [(3, false), (4, false), (5, true)]);
    assert!(matches!(queue.finish(), Err(Error::Fault(fault)) if fault.line == GATHER_LINE + 5));
    assert_eq!(kept(&queue, 3), [(4, false)]);
    queue.finish().unwrap();
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Size {
    pad: u8,
    width: u32,
    height: u16,
}

const NEIGHBOURS: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

#[kernel]
fn idioms(size: Size, cells: &[u32], out: &mut [u32]) {
    let (width, height) = (size.width as usize, size.height as usize);
    let (x, y) = (global_id(0) % width, global_id(0) / width);
    if y >= height {
        return;
    }
    let row = &cells[y * width..(y + 1) * width];
    let mut sum = row[x] + row[width - 1 - x] + row[(x + 1) % width];
    for (dx, dy) in NEIGHBOURS {
        let (x, y) = (x as i32 + dx, y as i32 + dy);
        if x >= 0 && y >= 0 && x < width as i32 && y < height as i32 {
            sum += cells[y as usize * width + x as usize];
        }
    }
    if let Some(left) = x.checked_sub(1) {
        sum += row[left];
    }
    for (index, pair) in row.chunks_exact(2).enumerate() {
        sum += pair[0] * pair[1] + row[2 * index + 1];
    }
    for index in (0..x).rev() {
        sum += row[index];
    }
    out[x * height + y] = sum;
}

#[test]
fn the_usual_ways_to_index_a_grid_need_no_check() {
    let queue = queue();
    queue.force_checks(false);
    let size = Size { pad: 255, width: 5, height: 3 };
    let (cells, mut out) = (queue.upload(&[1; 15]).unwrap(), queue.zeros(15).unwrap());
    assert_eq!(queue.remaining_checks(|| idioms(&queue, 16, size, &cells, &mut out)).unwrap(), []);
    assert_eq!(queue.download(&out).unwrap()[..4], [9, 10, 9, 12]);
    idioms(&queue, 16, size, &cells.slice(1..).unwrap(), &mut out).unwrap();
    assert!(matches!(queue.finish(), Err(Error::Fault(_))));
}

#[kernel]
fn copy_if_given(from: Option<&[u32]>, out: &mut [u32]) {
    if let Some(from) = from {
        out[global_id(0)] = from[global_id(0)];
    }
}

#[test]
fn a_slice_that_is_not_given_spoils_no_proof() {
    let queue = queue();
    queue.force_checks(false);
    let (from, mut out) = (queue.upload(&[1, 2]).unwrap(), queue.zeros(2).unwrap());
    assert_eq!(queue.remaining_checks(|| copy_if_given(&queue, 2, None, &mut out)).unwrap(), []);
    assert_eq!(queue.remaining_checks(|| copy_if_given(&queue, 2, Some(&from), &mut out)).unwrap(), []);
    copy_if_given(&queue, 2, Some(&from.slice(1..).unwrap()), &mut out).unwrap();
    assert!(matches!(queue.finish(), Err(Error::Fault(_))));
}

#[kernel]
fn sum_rows(starts: &[u32], columns: &[u32], x: &[u32], sums: &mut [u32]) {
    let (row, mut sum) = (global_id(0), 0);
    for k in starts[row]..starts[row + 1] {
        sum = 10 * sum + x[columns[k as usize] as usize];
    }
    sums[row] = sum;
}

#[test]
fn a_check_that_is_taken_out_of_its_loop_reports_the_first_bad_index() {
    let queue = queue();
    let run = |starts: &[u32], columns: &[u32], x_len| {
        let (starts, columns, x) = (queue.upload(starts)?, queue.upload(columns)?, queue.upload(&[1, 2, 3])?);
        let mut sums = queue.zeros(2)?;
        sum_rows(&queue, 2, &starts, &columns, &x.slice(..x_len)?, &mut sums)?;
        queue.download(&sums)
    };
    let bad_index = |outcome| match outcome {
        Err(Error::Fault(fault)) => (fault.index, fault.len),
        other => panic!("{other:?}"),
    };
    assert_eq!(run(&[0, 1, 4], &[2, 0, 1, 2], 3).unwrap(), [3, 123]);
    assert_eq!(run(&[9, 9, 0], &[], 0).unwrap(), [0, 0]);
    assert_eq!(bad_index(run(&[0, 1, 4], &[2, 0, 7, 9], 3)), (Some(7), Some(3)));
    assert_eq!(bad_index(run(&[0, 1, 5], &[2, 0, 1, 2], 3)), (Some(4), Some(4)));
    assert_eq!(bad_index(run(&[0, 0, 1], &[0], 0)), (Some(0), Some(0)));
}

/// # Safety
///
/// No index may be below 1000, and `tail` must have an element for each of `all` from there on.
#[kernel]
unsafe fn sum_tails(indices: &[u32], all: &[u32], tail: &[u32], sum: &mut [u32]) {
    let mut total = 0u32;
    for index in indices {
        let index = *index as usize;
        let value = all[index];
        // SAFETY: the caller's promise, and the check just above.
        total += value + unsafe { *tail.get_unchecked(index - 1000) };
    }
    sum[0] = total;
}

/// The simulator would report a stray read.
#[test]
fn unsafe_code_never_runs_with_a_stand_in_for_a_bad_index() -> cl_runtime::Result<()> {
    let queue = queue();
    let (indices, mut sum) = (queue.upload(&[1000, 5000])?, queue.zeros(1)?);
    // SAFETY: the indices and lengths are as it asks.
    let launched = unsafe { sum_tails(&queue, 1, &indices, &queue.zeros(1004)?, &queue.zeros(4)?, &mut sum) };
    crate::support::fails_with(launched.and_then(|()| queue.finish()), &["the index is 5000"]);
    Ok(())
}
