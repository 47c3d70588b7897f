//! Barriers in branches and in loops with several exits, in a kernel that cannot fault. PoCL needs these
//! reshaped.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::queue;

#[device]
fn mix(cell: &mut u32, item: u32, salt: u32) {
    if (item + salt) % 3 == 1 {
        *cell = *cell * 7 + salt;
    } else if *cell % 2 == 1 {
        *cell += item;
    }
}

#[device]
fn wander(cell: &mut u32, item: u32, group: u32, rounds: u32) {
    if group % 2 == 1 {
        barrier();
        mix(cell, item, 1);
    } else {
        mix(cell, item, 2);
    }
    for round in 0..rounds {
        barrier();
        if round + group == 4 {
            return;
        }
        mix(cell, item, round);
        if round > group {
            break;
        }
        barrier();
        if item % 4 == round {
            continue;
        }
        *cell += 5;
    }
    if item == 5 {
        return;
    }
    mix(cell, item, 3);
}

#[kernel]
#[work_group(8)]
fn wander_all(rounds: u32, cells: &mut [u32]) {
    let mut cell = cells.get(global_id(0)).copied().unwrap_or(0);
    wander(&mut cell, local_id(0) as u32, group_id(0) as u32, rounds);
    if let Some(place) = cells.get_mut(global_id(0)) {
        *place = cell;
    }
}

#[test]
fn every_item_does_its_work_whichever_way_its_group_goes() -> Result<()> {
    let queue = queue();
    for rounds in [0, 2, 5] {
        let mut expected = Vec::from_iter(0..38);
        let mut cells = queue.upload(&expected)?;
        wander_all(&queue, expected.len(), rounds, &mut cells)?;
        (0..).zip(&mut expected).for_each(|(id, cell)| wander(cell, id % 8, id / 8, rounds));
        assert_eq!(queue.download(&cells)?, expected);
    }
    Ok(())
}
