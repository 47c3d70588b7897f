//! A tile is no way around the checks, the rule for barriers or the watch for races.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::support::{device, fails_with, queue};

/// Each group stores its tile `step` rows below the last one's. Item 5 first reads `probe[at]`.
#[kernel]
#[work_group(32)]
fn square(a: NdSlice<f16, 2>, probe: &[f32], at: usize, step: usize, mut c: NdSliceMut<f16, 2>) {
    let start = probe[if local_id(0) == 5 { at } else { 0 }] + group_id(0) as f32;
    let mut sums = Tile::<f32, 16, 16>::splat(start);
    sums.add_product(a, a, ProductOptions::DEFAULT);
    let [rows, columns] = c.shape();
    sums.map(|sum| f16::from_f32(sum.round())).store(c.window_mut([group_id(0) * step..rows, 0..columns]));
}

#[test]
fn mistakes_around_a_product_are_faults() -> Result<()> {
    let queue = queue();
    queue.watch(true);
    let (a, probe) = (queue.upload(&[f16::ONE; 256])?.into_shape([16, 16])?, queue.upload(&[1.0])?);
    let mut c = queue.zeros_shaped([32, 16])?;
    let mut run = |a: &NdDeviceSlice<f16, 2>, at, step| {
        square(&queue, 64, a, &probe, at, step, &mut c)?;
        queue.download(c.flat())
    };
    let error = fails_with(run(&a, 1, 16), &["the len is 1 but the index is 1"]);
    assert!(matches!(error, Error::Fault(_)));
    fails_with(run(&a.window([0..16, 0..9])?, 0, 16), &["`a` has 9 columns", "`b` has 16 rows"]);
    // The simulator would report this race itself.
    if device().info().vendor != Vendor::Oclgrind {
        fails_with(run(&a, 0, 15), &["race", "`c`"]);
    }
    assert_eq!(run(&a, 0, 16)?, [[f16::from_f32(17.0); 256], [f16::from_f32(18.0); 256]].concat());
    Ok(())
}

#[kernel]
#[work_group(64)]
fn odd_rows(out: NdSliceMut<f32, 2>) {
    Tile::<f32, 48, 16>::splat(1.0).store(out);
}

#[kernel]
#[work_group(32)]
fn only_some_items(out: NdSliceMut<f32, 2>) {
    if local_id(0) < 16 {
        Tile::<f32, 16, 16>::splat(1.0).store(out);
    }
}

#[test]
fn the_whole_group_must_suit_the_tile_and_take_part() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros_shaped([16, 16])?;
    let outcome = odd_rows(&queue, 64, &mut out).and_then(|()| queue.finish());
    fails_with(outcome, &["a tile of 48 by 16 does not suit a group of 64"]);
    fails_with(only_some_items(&queue, 32, &mut out), &["barrier"]);
    assert_eq!(queue.download(out.flat())?, [0.0; 256]);
    Ok(())
}

#[kernel]
#[work_group(32)]
fn broadcast(out: NdSliceMut<f32, 2>) {
    let tile = Tile::<f32, 16, 16>::from_fn(|[y, x]| (16 * y + x) as f32);
    group_broadcast((tile, 1u32), 1).0.store(out);
}

#[test]
fn a_tile_cannot_pass_through_a_group_operation() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros_shaped([16, 16])?;
    fails_with(broadcast(&queue, 32, &mut out), &["a tile cannot be given to another work-item"]);
    Ok(())
}
