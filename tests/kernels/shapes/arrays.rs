//! Shaped arrays in kernels, on the host, and between the two.

use cl_runtime::prelude::*;

use super::{NONE, checked_lines, counting, fault, zeros};
use crate::support::{fails_with, memory_kinds, queue};

const DIFFUSE_LINE: u32 = line!() + 1;
#[kernel]
fn diffuse(from: NdSlice<f32, 2>, mut to: NdSliceMut<f32, 2>) {
    let Some([y, x]) = to.own_index() else { return };
    let [height, width] = from.shape();
    to[[y, x]] = 0.5 * (from[[(y + 1).min(height - 1), x]] + from[[y, (x + 1).min(width - 1)]]);
}

#[test]
fn a_kernel_takes_shaped_buffers_and_keeps_no_check() -> cl_runtime::Result<()> {
    let (queue, values) = (queue(), [0.0, 2.0, 4.0, 10.0, 12.0, 14.0]);
    let from = queue.upload(&values)?.into_shape([2, 3])?;
    let mut to = queue.zeros_shaped([2, 3])?;
    assert_eq!(checked_lines(&queue, || diffuse(&queue, to.grid(), &from, &mut to)), NONE);
    assert_eq!(queue.download(to.flat())?, [6.0, 8.0, 9.0, 11.0, 13.0, 14.0]);
    Ok(())
}

#[test]
fn a_kernel_takes_windows_and_shaped_views_of_every_kind_of_memory() -> cl_runtime::Result<()> {
    let queue = queue();
    for kind in memory_kinds() {
        let flat = queue.upload_in(kind, &[9.0, 0.0, 2.0, 4.0, 10.0, 12.0, 14.0])?;
        let mut batch = queue.zeros_in(kind, 12)?.into_shape([2, 2, 3])?;
        let (from, mut layer) = (flat.slice(1..)?, batch.index_axis_mut(0, 1)?);
        let (from, mut to) = (from.shaped([2, 3])?, layer.window_mut([0..2, 0..2])?);
        // The spare items of a larger grid do nothing, in any dimension.
        diffuse(&queue, [5, 4, 2], &from.window([0..2, 1..3])?, &mut to)?;
        assert_eq!(queue.download_shaped(&to)?, [8.0, 9.0, 13.0, 14.0]);
        assert_eq!(queue.download(batch.flat())?[5..], [0.0, 8.0, 9.0, 0.0, 13.0, 14.0, 0.0]);
    }
    Ok(())
}

#[test]
fn a_grid_that_does_not_cover_the_array_is_a_fault() -> cl_runtime::Result<()> {
    let queue = queue();
    let (from, mut to) = (zeros(&queue, [2, 3]), zeros(&queue, [2, 3]));
    diffuse(&queue, [2, 3], &from, &mut to)?;
    let swapped = fault(&queue);
    assert!(swapped.message.starts_with("the grid [2, 3, 1] does not cover the shape [2, 3]"), "{swapped}");
    assert_eq!((&*swapped.file, swapped.line), (file!(), DIFFUSE_LINE + 2));
    diffuse(&queue, Grid::new([3, 2]).offset([1, 0]), &from, &mut to)?;
    assert!(fault(&queue).message.starts_with("a grid with an offset does not cover"));
    Ok(())
}

#[test]
fn an_index_that_a_flat_buffer_would_accept_is_a_fault_that_names_its_axis() -> cl_runtime::Result<()> {
    let queue = queue();
    let (from, mut to) = (zeros(&queue, [3, 2]), zeros(&queue, [1, 3]));
    diffuse(&queue, to.grid(), &from, &mut to)?;
    let found = fault(&queue);
    assert_eq!(found.message, "index out of bounds: axis 1 has length 2 but the index is 2");
    assert_eq!(found.line, DIFFUSE_LINE + 4);
    Ok(())
}

#[test]
fn empty_axes_work() -> cl_runtime::Result<()> {
    let queue = queue();
    let (from, mut to) = (zeros(&queue, [0, 3]), zeros(&queue, [4, 0]));
    diffuse(&queue, to.grid(), &from, &mut to)?;
    diffuse(&queue, [1, 1], &from, &mut to)?;
    assert_eq!(queue.download_shaped(&to.window([4..4, 0..0])?)?, [0.0; 0]);
    assert_eq!(queue.download_shaped(&to.index_axis(0, 3)?)?, [0.0; 0]);
    let empty = NdSlice::<u8, 3>::new(&[], [0, 2, 1]).swapped_axes(0, 2).index_axis(0, 0);
    assert_eq!(
        (empty.shape(), empty.is_empty(), empty.window([2..2, 0..0]).to_vec()),
        ([2, 0], true, vec![])
    );
    queue.finish()
}

#[test]
fn a_shape_or_a_window_that_does_not_fit_is_an_error_that_gives_both() {
    let (queue, huge) = (queue(), 1 << (usize::BITS - 1));
    let six = || queue.zeros::<u32>(6).unwrap();
    fails_with(six().into_shape([2, 4]), &["[2, 4]", "8 elements", "the buffer has 6"]);
    fails_with(six().shaped([huge + 3, 2]), &[", 2]", "overflows", "the buffer has 6"]);
    fails_with(six().slice(..0).unwrap().shaped([0, huge, 2]), &["overflows", "the buffer has 0"]);
    let mut table = six().into_shape([3, 2]).unwrap().into_shape([2, 3]).unwrap();
    fails_with(table.window([0..2, 1..4]), &["[0..2, 1..4]", "axis 1", "[2, 3]"]);
    fails_with(table.index_axis(0, 2), &["index 2 along axis 0", "[2, 3]"]);
    fails_with(table.index_axis(1, 0), &["contiguous"]);
    fails_with(table.index_axis(2, 0), &["no such axis"]);
    fails_with(queue.write_shaped(&mut table.window_mut([0..2, 0..2]).unwrap(), &[1]), &["has 1", "has 4"]);
}

#[test]
#[should_panic(expected = "the shape [2, 2] has 4 elements, but the slice has 3")]
fn on_the_host_a_wrong_shape_panics_as_a_wrong_index_does() {
    NdSlice::new(&[1, 2, 3], [2, 2]);
}

/// Uses each kind of view, and writes through those that can.
#[device]
fn survey(cube: NdSlice<u32, 3>, out: &mut NdSliceMut<u32, 2>) {
    let mut own = [0; 6];
    let mut small = NdSliceMut::new(&mut own, [3, 2]).transposed();
    let layer = cube.index_axis(0, 1);
    for y in 0..2 {
        for x in 0..3 {
            small[[y, x]] = layer.window([1..3, 1..4])[[y, x]];
        }
    }
    out.row_mut(0).copy_from_slice(&own);
    out[[1, 0]] = layer.row(2).iter().sum();
    out[[1, 1]] = cube.transposed()[[3, 1, 0]] + cube.swapped_axes(0, 1)[[2, 1, 0]];
    out[[1, 2]] = cube.index_axis(2, 3).index_axis(0, 1)[[2]];
    out[[1, 3]] = *cube.get([1, 2, 3]).unwrap_or(&99) + *cube.get([0, 3, 0]).unwrap_or(&100);
    out.window_mut([1..2, 4..6]).index_axis_mut(1, 1)[[0]] = cube.len() as u32;
    let first = out.row(0)[0] + out.view().transposed()[[1, 0]];
    if let Some(place) = out.view_mut().get_mut([1, 4]) {
        *place = first;
    }
}

#[kernel]
fn run_survey(cube: &NdSlice<u32, 3>, out: &mut NdSliceMut<u32, 2>) {
    survey(*cube, out);
}

#[test]
fn rows_windows_fixed_axes_and_transposes_are_the_same_on_the_host_and_the_device() -> cl_runtime::Result<()>
{
    let (queue, numbers, mut on_host) = (queue(), Vec::from_iter(0..24), [0; 12]);
    survey(NdSlice::new(&numbers, [2, 3, 4]), &mut NdSliceMut::new(&mut on_host, [2, 6]));
    assert_eq!(on_host, [17, 21, 18, 22, 19, 23, 86, 27, 23, 123, 38, 24]);
    let (cube, mut out) = (counting(&queue, [2, 3, 4]), zeros(&queue, [2, 6]));
    assert_eq!(checked_lines(&queue, || run_survey(&queue, 1, &cube, &mut out)), NONE);
    assert_eq!(queue.download(out.flat())?, on_host);
    Ok(())
}

#[kernel]
fn misuse(case: u32, flat: &[u32], height: usize, width: usize, out: &mut u32) {
    let table = NdSlice::new(flat, [height, width]);
    *out = match case {
        0 => table[[1, 2]],
        1 => table.transposed().row(0)[1],
        2 => table.window([0..1, 2..4])[[0, 0]],
        _ => table.index_axis(case as usize, 0)[[0]],
    };
}

#[test]
fn a_wrong_shape_row_window_or_axis_in_device_code_is_a_fault() -> cl_runtime::Result<()> {
    let (queue, huge) = (queue(), 1 << (usize::BITS - 1));
    let (flat, mut out) = (counting(&queue, [6]).into_flat(), queue.zeros(1)?);
    misuse(&queue, 1, 0, &flat, 2, 3, &mut out)?;
    assert_eq!(queue.download(&out)?, [5]);
    for (case, [height, width], expected) in [
        (0, [2, 4], "the shape [2, 4] has 8 elements, but the slice has 6"),
        (0, [2, huge + 3], "overflows; the slice has 6 elements"),
        (1, [2, 3], "not side by side"),
        (2, [2, 3], "axis 1 has length 3 but the range is 2..4"),
        (3, [2, 3], "an array of rank 2 has no axis 3"),
    ] {
        misuse(&queue, 1, case, &flat, height, width, &mut out)?;
        let found = fault(&queue);
        assert!(found.message.contains(expected) && found.file == file!(), "{found}");
    }
    Ok(())
}

const TILE: usize = 4;

/// The loop with barriers is steered by the shape of a writable array.
#[kernel]
#[work_group(TILE, TILE)]
fn transpose_by_tiles(from: NdSlice<u32, 2>, mut to: NdSliceMut<u32, 2>) {
    let mut tile = NdSliceMut::new(local_array(TILE * TILE), [TILE, TILE]);
    let (x, y, top) = (local_id(0), local_id(1), group_id(1) * TILE);
    for left in (0..to.shape()[1]).step_by(TILE) {
        if let Some(value) = from.get([left + y, top + x]) {
            tile[[y, x]] = *value;
        }
        barrier();
        if let Some(place) = to.get_mut([top + y, left + x]) {
            *place = tile[[x, y]];
        }
        barrier();
    }
}

#[test]
fn a_tile_in_local_memory_has_a_shape() -> cl_runtime::Result<()> {
    let queue = queue();
    let (from, mut to) = (counting(&queue, [6, 5]), zeros(&queue, [5, 6]));
    transpose_by_tiles(&queue, [TILE, 5], &from, &mut to)?;
    let numbers = queue.download(from.flat())?;
    let transposed = NdSlice::new(&numbers, [6, 5]).transposed();
    assert_eq!(queue.download(to.flat())?, transposed.to_vec());
    assert_eq!(queue.download(queue.upload_shaped(transposed)?.flat())?, transposed.to_vec());
    Ok(())
}

/// Gives 1 for each array that can be seen as pairs, and adds them up if both can.
#[kernel]
fn add_pairs(from: NdSlice<u32, 2>, columns: [u32; 2], mut to: NdSliceMut<u32, 2>, answers: &mut [u32]) {
    let from = from.window([0..2, columns[0] as usize..columns[1] as usize]);
    answers[0] = u32::from(from.transposed().as_vectors::<2>().is_some());
    answers[1] = u32::from(from.as_vectors::<2>().is_some());
    if let (Some(from), Some(mut to)) = (from.as_vectors::<2>(), to.as_vectors_mut::<2>()) {
        to[[1, 0]] = to[[1, 0]] + to[[0, 0]] + from[[1, 0]] + from.shape()[1] as u32;
    }
}

#[test]
fn only_aligned_and_contiguous_rows_are_seen_as_vectors() -> cl_runtime::Result<()> {
    let (queue, mut answers) = (queue(), Vec::new());
    let (even, odd, mut to) = (counting(&queue, [2, 6]), counting(&queue, [2, 5]), counting(&queue, [2, 2]));
    for (from, columns) in [(&even, [2, 6]), (&even, [1, 5]), (&even, [0, 3]), (&odd, [0, 2])] {
        let mut two = queue.zeros(2)?;
        add_pairs(&queue, 1, from, columns, &mut to, &mut two)?;
        answers.push(queue.download(&two)?);
    }
    assert_eq!(answers, [[0, 1], [0, 0], [0, 0], [0, 0]]);
    assert_eq!(queue.download(to.flat())?, [0, 1, 12, 15]);
    Ok(())
}

mod renamed {
    use cl_runtime::{NdSliceMut as NdSlice, kernel};

    #[kernel]
    pub fn write(mut array: NdSlice<u32, 1>) {
        array[[0]] = 7;
    }
}

#[test]
fn what_a_launcher_only_borrows_is_not_written_under_another_name() -> cl_runtime::Result<()> {
    let queue = queue();
    let array = queue.zeros_shaped([1])?;
    fails_with(renamed::write(&queue, 1, &array), &["was given only to read"]);
    assert_eq!(queue.download(array.flat())?, [0]);
    Ok(())
}

#[test]
fn an_empty_window_may_start_beyond_any_offset() {
    let array = NdSlice::<u32, 3>::new(&[], [0, 1, usize::MAX]);
    assert_eq!(array.window([0..0, 1..1, usize::MAX..usize::MAX]).shape(), [0; 3]);
}
