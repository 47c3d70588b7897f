//! Sub-groups that are wider than a ballot, that hold any items, or that are AMD's. `lanes.cl` emulates them.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::on_device;

const WIDE: &[(&str, &str)] = &[("STAND_IN_LANES", "128"), ("STAND_IN_DEVICE_GROUP", "256")];

/// Two groups have 150 items each, so their last sub-groups are not full.
const GROUP: [usize; 2] = [10, 15];
const ITEMS: usize = GROUP[0] * GROUP[1];

#[kernel]
fn look_around(out: &mut [[u64; 6]]) {
    let item = (global_id(0) / GROUP[0] * GROUP[1] + global_id(1)) * GROUP[0] + local_id(0);
    // Keeping the later value is associative, and shows the order.
    let (before, _) = group_exclusive_scan(item as u32, 1000, |_, later| later);
    let count = group_sum(1u32);
    let next = sub_group_shuffle(item as u32, sub_group_lane() + 1);
    let ballot = sub_group_ballot(item % 3 == 1);
    let (width, id) = (sub_group_width() as u64, sub_group_id() as u64);
    out[item] = [before as u64, count as u64, next as u64, ballot, width, id];
}

fn check_sub_groups_of(width: usize, queue: &Queue) -> Result<()> {
    let mut out = queue.zeros(2 * ITEMS)?;
    look_around(queue, Grid::new([2 * GROUP[0], GROUP[1]]).local(GROUP), &mut out)?;
    for (item, found) in queue.download(&out)?.into_iter().enumerate() {
        let (start, in_group) = (item / ITEMS * ITEMS, item % ITEMS);
        let first = item - in_group % width;
        let end = (first + width).min(start + ITEMS);
        let before = if in_group == 0 { 1000 } else { item - 1 };
        let [before, next] = [before, (item + 1).min(end - 1)].map(|number| number as u64);
        let ballot = (first..end).rev().fold(0, |ballot, other| ballot << 1 | u64::from(other % 3 == 1));
        let expected = [before, ITEMS as u64, next, ballot, width as u64, (in_group / width) as u64];
        assert_eq!(found, expected, "item {item}");
    }
    Ok(())
}

#[test]
fn a_sub_group_of_128_counts_as_two() {
    on_device(WIDE, |queue| check_sub_groups_of(64, queue));
}

#[test]
fn the_items_keep_their_order_in_shuffled_lanes() {
    on_device(&[("STAND_IN_LANES", "16")], |queue| check_sub_groups_of(16, queue));
}

fn check_amd(chip: &str, wave: &str, width: usize) {
    on_device(&[("STAND_IN_LANES", wave), ("STAND_IN_AMD_CHIP", chip)], |queue| {
        assert_eq!(queue.device().info().hardware_sub_group_width(), Some(width));
        check_sub_groups_of(width, queue)
    });
}

#[test]
fn amds_older_chips_use_whole_waves() {
    check_amd("gfx90a", "64", 64);
}

#[test]
fn amds_later_chips_use_halves_of_a_wide_wave() {
    check_amd("gfx1100", "64", 32);
}

kernel_variant! {
    struct InC {}

    unsafe extern "OpenCL" {
        safe fn first_of_each_sub_group(out: &mut [u32]) {
            "uint first = sub_group_shuffle((uint)get_local_id(0), 0); \
             if (out_len == 256) out[get_local_id(0)] = first;"
        }
    }
}

/// Code that takes lanes for consecutive items, in sub-groups of at most 64, would expect a multiple of 64.
#[test]
fn the_stand_ins_lanes_are_wide_and_out_of_order() {
    on_device(WIDE, |queue| {
        let mut out = queue.zeros(256)?;
        InC {}.first_of_each_sub_group(queue, Grid::new(256).local(256), &mut out)?;
        assert_eq!(queue.download(&out)?, [[127; 128], [255; 128]].concat());
        Ok(())
    });
}
