//! Maps, reductions of rows and products of tiles give what the same code gives on the host.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{device, offers, queue};

/// Every value on the way is a small whole number.
#[device]
fn mix<T: Factor<Sum = f32>, const SIDE: usize>(
    input: NdSlice<T, 2>,
    out: NdSliceMut<f32, 2>,
    highest: NdSliceMut<f32, 2>,
) {
    let tile = Tile::<T, SIDE, SIDE>::load(input);
    let mut sums = Tile::<f32, SIDE, SIDE>::from_fn(|[y, x]| (3 * y + x) as f32);
    sums.add_tile_product(&tile, input, ProductOptions { transposes_b: true, ..ProductOptions::DEFAULT });
    let top = sums.reduce_rows(|a, b| a.max(b));
    let small =
        sums.zip_map(&top, |sum, top| top - sum).map_indexed(|[y, x], gap| (gap as usize + y * x) % 5);
    sums.add_tile_product(&small.map(|x| T::from_sum(x as f32)), input, ProductOptions::DEFAULT);
    let totals = small.reduce_rows(|a, b| a + b);
    sums.zip_map(&tile, |sum, x| sum + x.to_sum())
        .zip_map(&totals, |sum, total| sum - total as f32)
        .store(out);
    top.store(highest);
}

#[kernel]
#[work_group(ITEMS)]
fn mix_in_group<T: Factor<Sum = f32>, const SIDE: usize, const ITEMS: usize>(
    input: NdSlice<T, 2>,
    out: NdSliceMut<f32, 2>,
    highest: NdSliceMut<f32, 2>,
) {
    mix::<T, SIDE>(input, out, highest);
}

fn check<T: Factor<Sum = f32>, const SIDE: usize, const ITEMS: usize>() -> Result<()> {
    let (queue, mut random) = (queue(), fastrand::Rng::with_seed(3));
    for shape @ [rows, columns] in [[SIDE, SIDE], [SIDE - 5, SIDE - 3]] {
        let input: Vec<T> = (0..rows * columns).map(|_| T::from_sum(random.i32(-3..=3) as f32)).collect();
        let (mut out, mut highest) = (vec![0.0; input.len()], vec![0.0; rows]);
        let mut found = queue.upload(&out)?.into_shape(shape)?;
        let mut found_highest = queue.upload(&highest)?.into_shape([rows, 1])?;
        let on_device = queue.upload(&input)?.into_shape(shape)?;
        mix_in_group::<T, SIDE, ITEMS>(&queue, ITEMS, &on_device, &mut found, &mut found_highest)?;

        let column = NdSliceMut::new(&mut highest, [rows, 1]);
        mix::<T, SIDE>(NdSlice::new(&input, shape), NdSliceMut::new(&mut out, shape), column);
        assert_eq!(queue.download(found_highest.flat())?, highest);
        assert_eq!(queue.download(found.flat())?, out);
    }
    Ok(())
}

#[test]
fn a_group_gives_what_the_host_gives() -> Result<()> {
    check::<f16, 32, 32>()?;
    // Two teams.
    check::<f16, 16, 64>()
}

#[test]
fn matrix_units_take_a_tile_in_every_form() -> Result<()> {
    if offers("matrix-units", device().info().matrix_units().is_some()) {
        check::<bf16, 64, 128>()?;
        check::<f32, 32, 64>()?;
    }
    Ok(())
}

#[test]
fn the_host_itself_is_right() {
    let (mut out, mut highest) = ([0.0; 4], [0.0; 2]);
    let (to, column) = (NdSliceMut::new(&mut out, [2, 2]), NdSliceMut::new(&mut highest, [2, 1]));
    mix::<f32, 2>(NdSlice::new(&[1.0, 2.0, 3.0, 4.0], [2, 2]), to, column);
    // The first product makes the sums [5, 12; 14, 29], and the small tile is then [2, 0; 0, 1].
    assert_eq!((out, highest), ([6.0, 16.0, 19.0, 36.0], [12.0, 29.0]));
}
