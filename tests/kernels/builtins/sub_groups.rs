use cl_runtime::prelude::*;

use super::Affine;
use crate::support::queue;

/// What one item finds.
#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
struct Findings {
    id: u32,
    lane: u32,
    width: u32,
    sum: u32,
    ballot: u64,
    next: Affine,
    scans: [Affine; 4],
}

#[kernel]
fn look_around(maps: &[Affine], out: &mut [Findings]) {
    let item = (group_id(0) * local_size(1) + local_id(1)) * local_size(0) + local_id(0);
    let map = maps[item];
    let (before, total) = sub_group_exclusive_scan(map, Affine::MARK, |a, b| a.then(b));
    let (through, _) = sub_group_inclusive_scan(map, |a, b| a.then(b));
    out[item] = Findings {
        id: sub_group_id() as u32,
        lane: sub_group_lane() as u32,
        width: sub_group_width() as u32,
        sum: sub_group_sum(map.b >> 8),
        ballot: sub_group_ballot(map.b > 1 << 31),
        next: sub_group_shuffle(map, sub_group_lane() + 1),
        scans: [before, through, total, sub_group_reduce(map, |a, b| a.then(b))],
    };
}

fn check_sub_group(id: usize, found: &[Findings], maps: &[Affine]) {
    let sum = maps.iter().map(|map| map.b >> 8).sum();
    let ballot = maps.iter().rev().fold(0, |ballot, map| ballot << 1 | u64::from(map.b > 1 << 31));
    for (lane, (found, scans)) in found.iter().zip(Affine::scans(maps)).enumerate() {
        assert_eq!((found.id, found.lane, found.sum, found.ballot), (id as u32, lane as u32, sum, ballot));
        assert_eq!((found.next, found.scans), (*maps.get(lane + 1).unwrap_or(&maps[lane]), scans));
    }
}

#[test]
fn lanes_see_each_other_in_full_and_partial_sub_groups() {
    for [width, height] in [[64, 1], [77, 1], [7, 11]] {
        let size = width * height;
        let (queue, maps) = (queue(), Affine::random(2 * size));
        let mut out = queue.zeros(maps.len()).unwrap();
        look_around(
            &queue,
            Grid::new([2 * width, height]).local([width, height]),
            &queue.upload(&maps).unwrap(),
            &mut out,
        )
        .unwrap();
        for (found, maps) in queue.download(&out).unwrap().chunks(size).zip(maps.chunks(size)) {
            let width = found[0].width as usize;
            assert!((1..=64).contains(&width));
            for (id, (found, maps)) in found.chunks(width).zip(maps.chunks(width)).enumerate() {
                check_sub_group(id, found, maps);
            }
        }
    }
}

#[kernel]
#[work_group(64)]
fn swap_with_neighbour(turns: u32, values: &mut [Float3], flags: &mut [ClBool]) {
    let i = global_id(0);
    let mut own = (values[i], flags[i].get());
    for _ in 0..turns {
        own = sub_group_shuffle(own, sub_group_lane() ^ 1);
        own.0.z += i as f32;
    }
    (values[i], flags[i]) = (own.0, own.1.into());
}

#[test]
fn a_shuffle_in_a_loop_sees_each_turns_values() {
    let queue = queue();
    let mut values = queue.upload(&[0.0, 1.0].map(Float3::splat).repeat(32)).unwrap();
    let mut flags = queue.upload(&[false, true].map(ClBool::from).repeat(32)).unwrap();
    swap_with_neighbour(&queue, 64, 3, &mut values, &mut flags).unwrap();
    let (values, flags) = (queue.download(&values).unwrap(), queue.download(&flags).unwrap());
    for i in 0..64 {
        let start = ((i ^ 1) % 2) as f32;
        assert_eq!(
            (values[i], flags[i].get()),
            (vec3(start, start, start + (2 * i + (i ^ 1)) as f32), i % 2 == 0)
        );
    }
}
