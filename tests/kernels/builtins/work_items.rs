use cl_runtime::prelude::*;

use crate::support::{fails_with, queue};

#[device]
fn position_along(dimension: usize) -> [u32; 6] {
    let d = dimension;
    [global_id(d), global_size(d), local_id(d), local_size(d), group_id(d), group_count(d)].map(|n| n as u32)
}

#[kernel]
fn positions(out: &mut [[[u32; 6]; 4]]) {
    let item = (global_id(2) * global_size(1) + global_id(1)) * global_size(0) + global_id(0);
    for (dimension, position) in out[item].iter_mut().enumerate() {
        *position = position_along(dimension);
    }
}

#[test]
fn an_item_knows_where_it_stands() {
    let (queue, global, local) = (queue(), [6, 4, 3, 1], [3, 2, 1, 1]);
    let mut out = queue.zeros(72).unwrap();
    positions(&queue, Grid::new([6, 4, 3]).local([3, 2, 1]), &mut out).unwrap();
    for (item, found) in (0..).zip(queue.download(&out).unwrap()) {
        let id = [item % 6, item / 6 % 4, item / 24, 0];
        let along =
            |d: usize| [id[d], global[d], id[d] % local[d], local[d], id[d] / local[d], global[d] / local[d]];
        assert_eq!(found, std::array::from_fn(along));
    }
}

#[test]
fn the_host_is_a_grid_of_one_item() {
    assert_eq!(position_along(0), [0, 1, 0, 1, 0, 1]);
    assert_eq!((group_sum(3), group_exclusive_scan(3, 9, |a, b| a + b)), (3, (9, 12)));
    assert_eq!((group_broadcast(2.5, 0), group_any(true), group_all(false)), (2.5, true, false));
    assert_eq!((sub_group_shuffle(4, 1), sub_group_ballot(true), sub_group_sum(5)), (4, 1, 5));
    assert_eq!((&*local_array::<u8>(2), &*private_array(7, 2)), (&[0, 0][..], &[7, 7][..]));
}

kernel_variant! {
    struct Arrays {
        len: usize = 5,
    }
}

#[device]
impl Arrays {
    #[kernel]
    #[work_group(8)]
    fn fresh_each_turn(&self, turns: u32, out: &mut [u32]) {
        for turn in 0..turns {
            let shared = local_array::<u32>(self.len * 4);
            shared[local_id(0)] += turn + local_id(0) as u32;
            barrier();
            out[global_id(0)] += shared.iter().sum::<u32>();
        }
    }

    #[kernel]
    fn own(&self, index: usize, out: &mut [u32]) {
        let mut own = private_array(global_id(0) as u32, self.len);
        own[index] += 100;
        out[global_id(0)] = own.iter().sum::<u32>() + own.len() as u32;
    }
}

#[test]
fn a_local_array_starts_as_zeros_each_time() {
    let queue = queue();
    let mut out = queue.zeros(24).unwrap();
    Arrays::default().fresh_each_turn(&queue, 24, 3, &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [3 * 28 + 8 * (1 + 2); 24]);
}

#[test]
fn each_item_has_its_own_private_array() {
    let queue = queue();
    let mut out = queue.zeros(3).unwrap();
    Arrays::default().own(&queue, 3, 4, &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [105, 110, 115]);
    Arrays::default().own(&queue, 3, 5, &mut out).unwrap();
    fails_with(queue.finish(), &["the len is 5 but the index is 5"]);
}

#[kernel]
#[work_group(20)]
fn reverse_and_overwrite(in_global: &mut [u32], out: &mut [[u32; 2]]) {
    let (item, in_local) = (local_id(0), local_array::<u32>(20));
    (in_local[item], in_global[item]) = (item as u32, item as u32);
    barrier();
    let found = [in_local[19 - item], in_global[19 - item]];
    barrier();
    (in_local[item], in_global[item]) = (100, 100);
    barrier();
    out[item] = found;
}

#[test]
fn a_loaded_value_outlasts_barriers_and_later_stores() {
    let queue = queue();
    let (mut in_global, mut out) = (queue.zeros(20).unwrap(), queue.zeros(20).unwrap());
    reverse_and_overwrite(&queue, 20, &mut in_global, &mut out).unwrap();
    assert!(queue.download(&out).unwrap().into_iter().eq((0..20).rev().map(|item| [item; 2])));
}
