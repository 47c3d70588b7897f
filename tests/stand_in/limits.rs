//! GPUs with small groups and little local memory.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::on_device;
use crate::support::fails_with;

const SMALL_KERNELS: &[(&str, &str)] =
    &[("STAND_IN_DEVICE_GROUP", "256"), ("STAND_IN_KERNEL_GROUP", "128"), ("STAND_IN_LOCAL_MEMORY", "32768")];
const LITTLE_MEMORY: &[(&str, &str)] =
    &[("STAND_IN_DEVICE_GROUP", "256"), ("STAND_IN_LOCAL_MEMORY", "16384")];
const TINY_KERNELS: &[(&str, &str)] = &[("STAND_IN_KERNEL_GROUP", "16"), ("STAND_IN_LOCAL_MEMORY", "16384")];

/// Launches each kernel that the algorithms have.
fn run_the_algorithms(queue: &Queue) -> Result<()> {
    assert!(queue.device().info().is_gpu());
    let mut random = fastrand::Rng::with_seed(1);
    let xs: Vec<u32> = (0..20_011).map(|_| random.u32(..4096)).collect();
    let (mut keys, sum) = (queue.upload(&xs)?, xs.iter().sum::<u32>());

    // A level that is refused must not make the first one run again.
    let mut visits = queue.zeros::<u32>(xs.len())?;
    let visit = device_fn!(|count: &mut u32| {
        *count += 1;
        *count
    });
    assert_eq!(queue.iter_mut(&mut visits).map(visit).sum()?, xs.len() as u32);

    assert_eq!(queue.iter(&keys).reduce(100, device_fn!(|a, b| a + b))?, sum + 100);
    let running = queue.iter(&keys).inclusive_scan(device_fn!(|a, b| a + b)).collect()?;
    let expected = xs.iter().scan(0, |so_far, x| Some(std::mem::replace(so_far, *so_far + x) + x));
    assert!(queue.download(&running)?.into_iter().eq(expected));
    let odd = queue.iter(&keys).filter(device_fn!(|x| *x % 2 == 1)).collect()?;
    assert!(queue.download(&odd)?.iter().eq(xs.iter().filter(|x| **x % 2 == 1)));
    let mut counts = vec![0; 4096];
    xs.iter().for_each(|x| counts[*x as usize] += 1);
    assert_eq!(queue.download(&queue.iter(&keys).histogram(4096)?)?, counts);

    let mut places = queue.range(0..xs.len()).map(device_fn!(|place| place as u64)).collect()?;
    queue.sort_pairs(&mut keys, &mut places)?;
    let mut sorted: Vec<(u32, u64)> = xs.into_iter().zip(0..).collect();
    sorted.sort_unstable();
    assert!(queue.download(&keys)?.into_iter().zip(queue.download(&places)?).eq(sorted));
    Ok(())
}

#[test]
fn the_algorithms_run_where_a_kernels_groups_are_smaller_than_the_devices() {
    on_device(SMALL_KERNELS, run_the_algorithms);
}

#[test]
fn the_algorithms_run_in_16_kib_of_local_memory() {
    on_device(LITTLE_MEMORY, run_the_algorithms);
}

#[test]
fn the_algorithms_run_where_no_group_can_hold_a_tile() {
    on_device(TINY_KERNELS, run_the_algorithms);
}

#[kernel]
fn eight_sums(out: &mut [Float4]) {
    let mut total = Float4::splat(0.0);
    total += group_sum(Float4::splat(1.0)) + group_sum(Float4::splat(2.0));
    total += group_sum(Float4::splat(3.0)) + group_sum(Float4::splat(4.0));
    total += group_sum(Float4::splat(5.0)) + group_sum(Float4::splat(6.0));
    total += group_sum(Float4::splat(7.0)) + group_sum(Float4::splat(8.0));
    out[global_id(0)] = total;
}

#[kernel]
fn count_in_large_values(out: &mut [u32]) {
    out[global_id(0)] = group_reduce([1u32; 32], |a, b| [a[0] + b[0]; 32])[31];
}

#[test]
fn group_operations_fit_in_little_local_memory() {
    on_device(LITTLE_MEMORY, |queue| {
        let (mut sums, mut counts) = (queue.zeros(512)?, queue.zeros(512)?);
        eight_sums(queue, 512, &mut sums)?;
        assert_eq!(queue.download(&sums)?, [Float4::splat(36.0 * 256.0); 512]);
        // A group of 128 such values would fill the memory by itself.
        count_in_large_values(queue, 512, &mut counts)?;
        assert_eq!(queue.download(&counts)?, [64; 512]);
        Ok(())
    });
}

#[kernel]
#[work_group(GROUP)]
fn hold<const GROUP: usize, const WORDS: usize>(out: &mut [u32]) {
    out[global_id(0)] = local_array::<u32>(WORDS)[local_id(0)];
}

/// PoCL itself would run all of these.
#[test]
fn the_stand_ins_limits_refuse_what_exceeds_them() {
    on_device(SMALL_KERNELS, |queue| {
        let mut out = queue.zeros(256)?;
        fails_with(hold::<256, 256>(queue, 256, &mut out), &["this kernel's largest work-group is 128"]);
        fails_with(hold::<128, 9000>(queue, 256, &mut out), &["local_mem_size is 32768"]);
        hold::<128, 256>(queue, 256, &mut out)
    });
}

kernel_variant! {
    struct Marker;

    unsafe extern "OpenCL" {
        safe fn mark(out: &mut [u32]) { "if (get_global_id(0) < out_len) out[get_global_id(0)] = 1;" }
    }
}

#[test]
fn a_launchs_group_that_is_too_large_for_the_kernel_names_the_kernels_limit() {
    on_device(SMALL_KERNELS, |queue| {
        let mut out = queue.zeros(256)?;
        let too_large = Marker::default().mark(queue, Grid::new(256).local(256), &mut out);
        fails_with(too_large, &["this kernel's largest work-group is 128", "256"]);
        Marker::default().mark(queue, Grid::new(256).local(128), &mut out)
    });
}
