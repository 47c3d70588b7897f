use cl_runtime::prelude::*;

use super::Affine;
use crate::support::{fails_with, queue};

#[device]
fn item_in_grid() -> usize {
    let in_group = local_id(1) * local_size(0) + local_id(0);
    group_id(0) * local_size(0) * local_size(1) + in_group
}

#[device]
fn scan_both_ways(maps: &[Affine], out: &mut [[Affine; 4]]) {
    let map = maps[item_in_grid()];
    let (before, total) = group_exclusive_scan(map, Affine::MARK, |a, b| a.then(b));
    let (through, total_again) = group_inclusive_scan(map, |a, b| a.then(b));
    out[item_in_grid()] = [before, through, total, total_again];
}

#[kernel]
fn scan_any_group(maps: &[Affine], out: &mut [[Affine; 4]]) {
    scan_both_ways(maps, out);
}

#[kernel]
#[work_group(SIZE)]
fn scan_fixed_group<const SIZE: usize>(maps: &[Affine], out: &mut [[Affine; 4]]) {
    scan_both_ways(maps, out);
}

type Launch<'a> = &'a dyn Fn(&Queue, &Buffer<Affine>, &mut Buffer<[Affine; 4]>) -> cl_runtime::Result<()>;

/// Launches two groups of `size` items.
fn check_scans(size: usize, launch: Launch<'_>) {
    let (queue, maps) = (queue(), Affine::random(2 * size));
    let mut out = queue.zeros(maps.len()).unwrap();
    launch(&queue, &queue.upload(&maps).unwrap(), &mut out).unwrap();
    let expected: Vec<_> = maps.chunks(size).flat_map(Affine::scans).collect();
    assert_eq!(queue.download(&out).unwrap(), expected, "groups of {size}");
}

#[test]
fn scans_keep_the_order_in_groups_of_any_size() {
    for [width, height] in [[1, 1], [33, 1], [256, 1], [7, 11]] {
        let grid = Grid::new([2 * width, height]).local([width, height]);
        check_scans(width * height, &|queue, maps, out| scan_any_group(queue, grid, maps, out));
    }
}

#[test]
fn scans_keep_the_order_in_groups_of_a_fixed_size() {
    check_scans(128, &|queue, maps, out| scan_fixed_group::<128>(queue, 256, maps, out));
    check_scans(45, &|queue, maps, out| scan_fixed_group::<45>(queue, 90, maps, out));
}

#[kernel]
#[work_group(40)]
fn reduce_many_types(values: &[i8], out: &mut [[f32; 7]]) {
    let (item, value) = (local_id(0), values[global_id(0)]);
    let wrapped = group_sum(value);
    // With three lanes that are made from a byte, this kernel crashes Rusticl 25.0.
    let vector = group_sum(vec4(value as f32, 1.0, 0.25, 0.25));
    let (lowest, place) = group_reduce((value, item), |a, b| if b.0 < a.0 { b } else { a });
    let first_large = group_reduce((value > 120).then_some(item), |a, b| a.or(b));
    let [high, low] = group_broadcast([value >> 4, value & 15], 37);
    out[global_id(0)] = [
        wrapped as f32,
        vector.sum(),
        lowest as f32,
        place as f32,
        first_large.map_or(-1.0, |item| item as f32),
        high as f32,
        low as f32,
    ];
}

#[test]
fn any_value_without_references_can_be_combined() {
    let (queue, values) = (queue(), (0..120).map(|i| (i * i * 7 + 3) as i8).collect::<Vec<_>>());
    let mut out = queue.zeros(120).unwrap();
    reduce_many_types(&queue, 120, &queue.upload(&values).unwrap(), &mut out).unwrap();
    for (found, values) in queue.download(&out).unwrap().chunks(40).zip(values.chunks(40)) {
        let sum: i32 = values.iter().map(|&value| i32::from(value)).sum();
        let (place, lowest) = values.iter().enumerate().min_by_key(|(_, value)| **value).unwrap();
        let first_large = values.iter().position(|&value| value > 120).map_or(-1, |item| item as i32);
        let (high, low) = (i32::from(values[37] >> 4), i32::from(values[37] & 15));
        let expected =
            [i32::from(sum as i8), sum + 60, i32::from(*lowest), place as i32, first_large, high, low];
        assert_eq!(found, [expected.map(|number| number as f32); 40]);
    }
}

/// Halves each value until all of the group's are zero, and counts in how many turns all of them were odd.
#[kernel]
#[work_group(48)]
fn halve_together(values: &[u32], out: &mut [[u32; 3]]) {
    let (mut value, mut turns, mut all_odd, mut sum) = (values[global_id(0)], 0, 0, 0);
    while group_any(value > 0) {
        all_odd += group_all(value % 2 == 1) as u32;
        sum += group_broadcast(value, turns as usize);
        value /= 2;
        turns += 1;
    }
    out[global_id(0)] = [turns, all_odd, sum];
}

#[test]
fn a_result_can_steer_a_loop_that_has_barriers() {
    let (queue, mut values) = (queue(), [[0b101; 48], [0; 48]].concat());
    values[47] = 0b1_0111;
    let mut out = queue.zeros(96).unwrap();
    halve_together(&queue, 96, &queue.upload(&values).unwrap(), &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [[[5, 2, 5 + 2 + 1]; 48], [[0; 3]; 48]].concat());
}

#[kernel]
#[work_group(16)]
fn broadcast_from(item: usize, values: &mut [u32]) {
    values[global_id(0)] = group_broadcast(values[global_id(0)], item);
}

#[test]
fn a_broadcast_from_no_item_is_a_fault_at_the_callers_line() {
    let queue = queue();
    let mut values = queue.upload(&[9; 16]).unwrap();
    broadcast_from(&queue, 16, 16, &mut values).unwrap();
    fails_with(queue.finish(), &["item 16 of a group of 16", file!()]);
}

#[kernel]
fn sum_after_returning(values: &mut [u32]) {
    if global_id(0) >= values.len() {
        return;
    }
    values[global_id(0)] = group_sum(values[global_id(0)]);
}

#[kernel]
fn broadcast_a_slice(values: &[u32], out: &mut [u32]) {
    out[0] = group_broadcast(values, 0)[0];
}

#[test]
fn what_cannot_work_is_refused() {
    let queue = queue();
    let (values, mut out) = (queue.zeros(8).unwrap(), queue.zeros(8).unwrap());
    fails_with(sum_after_returning(&queue, 8, &mut out), &["barrier", file!()]);
    fails_with(broadcast_a_slice(&queue, 8, &values, &mut out), &["a reference cannot be given", file!()]);
}

/// With local memory of their own, these would need 48 KiB on a device without sub-groups.
#[kernel]
#[work_group(256)]
fn many_sums(out: &mut [Float4]) {
    let mut total = Float4::splat(0.0);
    #[unroll]
    for turn in 0..4 {
        let of_turn = group_sum(Float4::splat(turn as f32)) + group_sum(Float4::splat(1.0));
        total += of_turn + group_sum(vec4(1, 2, 3, turn)).cast::<f32>();
    }
    let lane = sub_group_lane() as u32;
    total.x += (sub_group_shuffle(lane, 1) + sub_group_shuffle(lane * 10, 2)) as f32;
    out[global_id(0)] = total;
}

#[test]
fn operations_that_share_their_local_memory_keep_their_values_apart() {
    let queue = queue();
    let mut out = queue.zeros(256).unwrap();
    many_sums(&queue, 256, &mut out).unwrap();
    let expected = vec4(14.0, 18.0, 22.0, 16.0) * 256.0 + vec4(21.0, 0.0, 0.0, 0.0);
    assert_eq!(queue.download(&out).unwrap(), [expected; 256]);
}
