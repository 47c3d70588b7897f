//! The longer form, the kernels that other devices get, and tuning.

use std::time::Duration;

use cl_numerics::prelude::*;
use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::{Matrices, assert_sums};
use crate::support::{cached_in, device, fails_with, offers, queue};

/// Adds a bias that depends on the whole index.
fn check<T: Factor>(method: Option<&str>, [flips_a, flips_b]: [bool; 2], sizes: &[[usize; 4]]) -> Result<()> {
    let (queue, mut random) = (queue(), fastrand::Rng::with_seed(4));
    queue.watch(true);
    let mut options = MatmulOptions::default();
    options = if flips_a { options.transpose_a() } else { options };
    options = if flips_b { options.transpose_b() } else { options };
    options = if let Some(method) = method { options.method(method.parse()?) } else { options };
    let turned = |is_flipped, [z, y, x]: [usize; 3]| if is_flipped { [z, x, y] } else { [z, y, x] };
    for &[batch, m, n, k] in sizes {
        let a = Matrices::<T>::random(&queue, &mut random, turned(flips_a, [batch, m, k]))?;
        let b = Matrices::<T>::random(&queue, &mut random, turned(flips_b, [batch, k, n]))?;
        let biases = Matrices::<T>::random(&queue, &mut random, [batch, m, n])?;
        let (bias, mut c) = (&biases.array, queue.zeros::<T>(batch * m * n)?.into_shape([batch, m, n])?);
        let finish = device_fn!(|index: [usize; 3], sum: T::Sum| T::from_sum(sum + bias[index].to_sum()));
        queue.matmul_with(&a.array, &b.array, &mut c, options.clone(), finish)?;
        assert_sums(&queue, &c, k + 1, |index @ [z, y, x], i| match i < k {
            true => a.at(turned(flips_a, [z, y, i])) * b.at(turned(flips_b, [z, i, x])),
            false => biases.at(index),
        })?;
    }
    Ok(())
}

#[test]
fn factors_can_be_transposed_and_results_finished() -> Result<()> {
    for flips in [[true, false], [false, true], [true, true]] {
        check::<f32>(None, flips, &[[2, 9, 18, 5], [1, 4, 16, 16], [1, 2, 2, 0]])?;
    }
    Ok(())
}

#[test]
fn a_split_sum_is_finished_once() -> Result<()> {
    check::<f32>(Some("parts=4"), [false; 2], &[[2, 3, 5, 300], [1, 2, 2, 100]])
}

#[test]
fn the_kernel_for_plain_gpus_is_right() -> Result<()> {
    let method = "engine=groups,rows=16,columns=64,depth=8,items=64,parts=2";
    check::<f32>(Some(method), [false; 2], &[[2, 17, 65, 19], [1, 3, 8, 132]])
}

#[test]
fn the_kernel_for_matrix_units_is_right() -> Result<()> {
    let method = "engine=units,rows=16,columns=32,depth=16,items=64";
    check::<f16>(Some(method), [true, true], &[[2, 17, 65, 19]])
}

#[test]
fn every_kernel_is_proved_in_bounds_and_free_of_races() -> Result<()> {
    let queue = queue();
    let (a, b) = (queue.zeros_shaped::<f32, 2>([70, 40])?, queue.zeros_shaped([40, 132])?);
    let mut c = queue.zeros_shaped([70, 132])?;
    for method in [
        "engine=groups,rows=16,columns=64,depth=8,items=64",
        "engine=units,rows=16,columns=32,items=64",
        "engine=items",
    ] {
        let options = MatmulOptions::default().method(method.parse()?);
        let checks = queue.remaining_checks(|| {
            queue.matmul_with(&a, &b, &mut c, options, device_fn!(|_: [usize; 2], sum: f32| sum))
        })?;
        assert!(checks.is_empty(), "{method}: {checks:?}");
    }
    Ok(())
}

#[test]
fn every_tile_that_a_gpu_takes_is_right() -> Result<()> {
    if !offers("gpu", device().info().is_gpu()) {
        return Ok(());
    }
    let sizes = [[2, 130, 264, 200], [1, 257, 259, 301]];
    for tile in ["128,columns=256,depth=8,items=256", "64,columns=128,depth=16,items=128"] {
        check::<f32>(Some(&format!("engine=groups,rows={tile}")), [false; 2], &sizes)?;
    }
    check::<f32>(None, [false; 2], &[[1, 15, 300, 1100], [70_000, 1, 1, 2]])?;
    if offers("large-matrix-units", device().info().matrix_units().is_some_and(|units| units.asynchronous)) {
        let largest = "engine=units,rows=128,columns=256,depth=64,stages=4,items=256";
        check::<f16>(Some(largest), [false, false], &sizes)?;
        check::<f16>(Some(largest), [false, true], &sizes)?;
        check::<f16>(None, [false; 2], &[[1, 15, 300, 1100]])?;
        check::<f64>(None, [false, true], &sizes)?;
        check::<f64>(
            Some("engine=units,rows=128,columns=128,depth=32,stages=3,items=256"),
            [false; 2],
            &sizes,
        )?;
    }
    Ok(())
}

#[test]
fn a_product_that_may_use_tf32_is_right() -> Result<()> {
    let (queue, mut random) = (queue(), fastrand::Rng::with_seed(6));
    // TF32 holds these exactly.
    let mut whole =
        |shape| Matrices::<f32>::of(&queue, shape, (0..70 * 90).map(|_| random.i32(-999..999).into()));
    let (a, b, mut c) = (whole([1, 70, 90])?, whole([1, 90, 70])?, queue.zeros_shaped([1, 70, 70])?);
    let options = MatmulOptions::default().allow_tf32();
    queue.matmul_with(&a.array, &b.array, &mut c, options, device_fn!(|_: [usize; 3], sum: f32| sum))?;
    assert_sums(&queue, &c, 90, |[z, y, x], i| a.at([z, y, i]) * b.at([z, i, x]))
}

#[test]
fn a_search_is_stored_and_products_stay_right() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (queue, options) = (cached_in(folder.path()).profiling_queue()?, MatmulOptions::default());
    fails_with(queue.tune_matmul::<f32>([1, 0, 8, 8], options.clone(), Duration::ZERO), &["[1, 0, 8, 8]"]);
    queue.tune_matmul::<f32>([1, 5, 33, 9], options, Duration::from_millis(200))?;
    assert_eq!(std::fs::read_dir(folder.path().join("tuning")).unwrap().flatten().filter(is_json).count(), 1);

    let mut random = fastrand::Rng::with_seed(5);
    let a = Matrices::<f32>::random(&queue, &mut random, [1, 6, 10])?;
    let b = Matrices::<f32>::random(&queue, &mut random, [1, 10, 40])?;
    let mut c = queue.zeros_shaped([1, 6, 40])?;
    queue.matmul(&a.array, &b.array, &mut c)?;
    assert_sums(&queue, &c, 10, |[z, y, x], i| a.at([z, y, i]) * b.at([z, i, x]))
}

fn is_json(entry: &std::fs::DirEntry) -> bool {
    entry.path().extension().is_some_and(|extension| extension == "json")
}
