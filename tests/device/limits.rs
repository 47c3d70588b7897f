//! Limits are checked before a launch, where drivers would abort, crash or say nothing.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::kernels::Basics;
use crate::support::{device, fails_with, has, queue, skip};

kernel_variant! {
    struct Tables { first: Space = Space::Auto, second: Space = Space::Auto }

    unsafe extern "OpenCL" {
        safe fn last(#[space(first)] a: &[u32], #[space(second)] b: &[u32], out: &mut [u32]) {
            r#"
            if (a_len == 0 || out_len < 2) return;
            out[0] = a[a_len - 1] + (b_len > 0 ? b[0] : 0);
            out[1] = FIRST_IS_CONSTANT + SECOND_IS_CONSTANT;
            "#
        }
    }
}

#[test]
fn a_table_over_the_constant_limit_goes_global_or_fails() -> Result<()> {
    let (queue, limit) = (queue(), device().info().max_constant_buffer_size);
    let run = |variant: Tables, a: usize, b: usize| {
        let mut out = queue.zeros(2)?;
        variant.last(&queue, 1, &queue.upload(&vec![5; a])?, &queue.upload(&vec![1; b])?, &mut out)?;
        queue.download(&out)
    };
    let (fits, alone) = (limit as usize / 4, Tables::default().with_second(Space::Global));
    assert_eq!(run(alone.clone(), fits, 1)?, [6, 1]);
    assert_eq!(run(alone.clone(), fits + 1, 1)?, [6, 0]);
    assert_eq!(run(Tables::default(), fits / 2, fits / 4)?, [6, 2]);
    assert_eq!(run(Tables::default(), fits / 2 + 1, fits / 2)?, [6, 0]);
    let numbers = [(limit + 4).to_string(), limit.to_string()];
    let refused = run(alone.with_first(Space::Constant), fits + 1, 1);
    let error =
        fails_with(refused, &["argument `a`", "kernel `last`", "first=constant", &numbers[0], &numbers[1]]);
    assert!(matches!(error, Error::Limit { .. }));
    Ok(())
}

kernel_variant! {
    struct Tiles<R: Real> { own: u64 = 4 }

    unsafe extern "OpenCL" {
        #[work_group(4)]
        safe fn rotate(tile: Local<R>, values: &mut [R]) {
            r#"
            __local R own[OWN + 4];
            size_t i = get_local_id(0);
            if (tile_len < 4 || values_len < 4 || get_group_id(0) > 0) return;
            tile[tile_len - 1 - i] = values[i];
            own[(size_t)values[i] % 4 * (OWN / 3)] = 10;
            barrier(CLK_LOCAL_MEM_FENCE);
            values[i] = tile[tile_len - 4 + i] + own[i * (OWN / 3)];
            "#
        }
    }
}

fn rotate<R: Real>(own: u64, tile: usize) -> Result<Vec<f64>> {
    let queue = queue();
    let mut values = queue.upload(&[0.0, 1.0, 2.0, 3.0].map(R::from_f64))?;
    Tiles::default().with_own(own).rotate(&queue, 3, Local::new(tile), &mut values)?;
    Ok(queue.download(&values)?.into_iter().map(R::to_f64).collect())
}

#[test]
fn a_tile_that_fits_only_as_f32_fails_as_f64() -> Result<()> {
    let limit = device().info().local_mem_size;
    let elements = limit as usize * 3 / 16;
    assert_eq!(rotate::<f32>(4, elements)?, [13.0, 12.0, 11.0, 10.0]);
    assert_eq!(rotate::<f32>(4, 0)?, [0.0, 1.0, 2.0, 3.0]);
    fails_with(rotate::<f32>(4, usize::MAX), &["local_mem_size"]);
    if has("fp64") {
        let error = fails_with(rotate::<f64>(4, elements), &["`tile`", "local_mem_size", &limit.to_string()]);
        assert!(matches!(error, Error::Limit { .. }));
    }
    Ok(())
}

#[test]
fn a_kernels_own_local_memory_counts() {
    let limit = device().info().local_mem_size;
    fails_with(rotate::<f32>(limit / 2, 4), &["local_mem_size", &limit.to_string()]);
    fails_with(rotate::<f32>(limit * 3 / 16, limit as usize * 3 / 16), &["local_mem_size"]);
}

kernel_variant! {
    struct Groups { x: usize = 4, z: usize = 2 }

    unsafe extern "OpenCL" {
        #[work_group(x, 1, z)]
        safe fn measure(out: &mut [u64]) {
            r#"
            if (out_len < 3 || get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
            for (int axis = 0; axis < 3; axis++) out[axis] = get_global_size(axis);
            "#
        }
    }
}

#[test]
fn work_groups_are_checked_and_generated_grids_rounded_up() -> Result<()> {
    let (queue, info) = (queue(), device().info());
    let mut out = queue.zeros(3)?;
    Groups::default().measure(&queue, [5, 3, 3], &mut out)?;
    assert_eq!(queue.download(&out)?, [8, 3, 4]);
    let mut run = |variant: Groups, grid: Grid| variant.measure(&queue, grid, &mut out);
    let (grid, most) = (Grid::new([8, 1, 2]), info.max_work_group_size);
    fails_with(run(Groups { x: most, z: 2 }, grid), &["max_work_group_size", &(2 * most).to_string()]);
    fails_with(run(Groups { x: 0, z: 1 }, grid), &["size of 0"]);
    fails_with(run(Groups::default(), grid.local([2, 1, 2])), &["fixed at [4, 1, 2]"]);
    fails_with(run(Groups::default(), Grid::new(8)), &["more dimensions"]);
    fails_with(run(Groups::default(), Grid::new([usize::MAX; 3])), &["the grid"]);

    let mut values = queue.zeros(100)?;
    fails_with(
        Basics::default().add(&queue, Grid::new(100).local(8), 1, &mut values),
        &["8 does not divide", "100"],
    );
    fails_with(
        Basics::default().add(&queue, Grid::new(2 * most).local(2 * most), 1, &mut values),
        &["max_work_group"],
    );
    Ok(())
}

kernel_variant! {
    struct Hungry { group: usize = 1 }

    unsafe extern "OpenCL" {
        /// Keeps so many registers that a GPU cannot run its largest group.
        #[work_group(group)]
        safe fn fixed(values: &mut [f32]) { r#"#include "kernels/hungry.cl""# }

        safe fn free(values: &mut [f32]) { r#"#include "kernels/hungry.cl""# }
    }
}

#[test]
fn a_group_too_large_for_the_kernel_names_the_kernels_limit() -> Result<()> {
    let (queue, most) = (queue(), device().info().max_work_group_size);
    if device().info().vendor != Vendor::Nvidia {
        skip("only NVIDIA is known to limit this kernel's groups");
        return Ok(());
    }
    let mut values = queue.zeros(most * 200)?;
    let launched = Hungry::default().free(&queue, Grid::new(most).local(most), &mut values);
    fails_with(launched, &["this kernel's largest work-group", &most.to_string()]);
    // Told the size beforehand, the compiler makes it fit or the launch says why not.
    if let Err(error) = (Hungry { group: most }).fixed(&queue, most, &mut values) {
        assert!(matches!(error, Error::Limit { .. }), "{error}");
    }
    queue.finish()
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Huge([f32; 20_000]);

kernel_variant! {
    struct ByValue;

    unsafe extern "OpenCL" {
        safe fn take(scale: f32, huge: Huge) { "" }
    }
}

#[test]
fn an_oversized_argument_list_names_the_largest_argument() {
    let launched = ByValue::default().take(&queue(), 1, 1.0, Huge([0.0; 20_000]));
    fails_with(launched, &["max_parameter_size", "pass `huge` as a slice", "80004"]);
}

#[test]
fn an_allocation_that_overflows_or_is_over_the_limit_fails() {
    let (queue, limit) = (queue(), device().info().max_mem_alloc_size);
    for kind in crate::support::memory_kinds() {
        fails_with(queue.zeros_in::<u64>(kind, usize::MAX / 8 + 2), &["overflows"]);
        fails_with(
            queue.zeros_in::<u8>(kind, limit as usize + 1),
            &["max_mem_alloc_size", &limit.to_string()],
        );
    }
    fails_with(device().pinned::<u64>(usize::MAX / 2), &["overflows"]);
}

#[test]
fn constant_tables_that_fit_only_one_at_a_time_run_or_name_the_limit() -> Result<()> {
    let (queue, limit) = (queue(), device().info().max_constant_buffer_size);
    let len = limit as usize / 4 * 6 / 10;
    let (a, b, mut out) = (queue.upload(&vec![5; len])?, queue.upload(&vec![1; len])?, queue.zeros(2)?);
    let launched =
        Tables { first: Space::Constant, second: Space::Constant }.last(&queue, 1, &a, &b, &mut out);
    if launched.is_ok() && device().info().vendor != Vendor::Oclgrind {
        assert_eq!(queue.download(&out)?, [6, 2]);
    } else {
        let error = fails_with(launched, &["`a`, `b`", "max_constant_buffer_size", &(8 * len).to_string()]);
        assert!(matches!(error, Error::Limit { .. }));
    }
    Ok(())
}

kernel_variant! {
    struct Vast;

    unsafe extern "OpenCL" {
        /// Counts the runs of the last item, in a way that costs the other groups nothing.
        safe fn mark_last(last: u64, out: &mut [u32]) {
            r#"
            if (get_group_id(0) != get_num_groups(0) - 1 || get_group_id(1) != get_num_groups(1) - 1) return;
            if (out_len > 0 && get_global_id(1) * get_global_size(0) + get_global_id(0) == last) out[0] += 1;
            "#
        }
    }
}

#[test]
fn a_grid_of_over_four_billion_items_runs_whole_or_is_refused() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    // Primes, which no group divides.
    for grid in [[4_294_967_311, 1], [65_537, 65_537]] {
        let error = fails_with(Vast::default().mark_last(&queue, grid, 0, &mut out), &["the grid"]);
        assert!(matches!(error, Error::Limit { .. }));
    }
    if device().info().vendor == Vendor::Oclgrind {
        skip("the simulator would take days");
        return Ok(());
    }
    for grid in [[(1 << 31) + 4096, 1], [(1 << 32) + 4096, 1], [1 << 20, 4097]] {
        queue.fill(&mut out, 0)?;
        match Vast::default().mark_last(&queue, grid, (grid[0] * grid[1] - 1) as u64, &mut out) {
            Err(Error::Limit { .. }) if grid[1] == 1 && device().info().vendor == Vendor::Intel => {}
            launched => assert_eq!(launched.and_then(|()| queue.download(&out))?, [1], "{grid:?}"),
        }
    }
    Ok(())
}

kernel_variant! {
    struct Hoarding;

    unsafe extern "OpenCL" {
        /// Every item's 4 KiB must be kept across the barrier.
        safe fn hoard(values: &mut [u32]) {
            r#"
            uint hoard[1024];
            size_t i = get_global_id(0);
            uint start = i < values_len ? values[i] : 0;
            for (uint j = 0; j < 1024; j++) hoard[j] = start + j;
            barrier(CLK_GLOBAL_MEM_FENCE);
            if (i < values_len) values[i] = hoard[(values[i] + i) % 1024];
            "#
        }
    }
}

#[test]
fn private_arrays_in_the_largest_groups_run_or_name_the_limit() -> Result<()> {
    let (queue, info) = (queue(), device().info());
    let most = if info.vendor == Vendor::Oclgrind { 8 } else { info.max_work_group_size };
    let expected: Vec<u32> = (0..4 * most as u32).map(|i| i % 1024).collect();
    for (grid, may_be_refused) in [(Grid::new(4 * most), false), (Grid::new(4 * most).local(most), true)] {
        let mut values = queue.zeros(4 * most)?;
        match Hoarding::default().hoard(&queue, grid, &mut values) {
            Err(Error::Limit { .. }) if may_be_refused => {}
            launched => assert!(launched.and_then(|()| queue.download(&values))? == expected, "{grid:?}"),
        }
    }
    Ok(())
}
