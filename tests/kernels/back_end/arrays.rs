//! Which arrays share their memory, and which must not.

use cl_runtime::prelude::*;

use crate::support::queue;

#[test]
fn each_element_gets_a_local_array_of_its_own() {
    #[kernel]
    #[work_group(8)]
    fn tiles(out: &mut [u32]) {
        let tiles: [&mut [u32]; 2] = std::array::from_fn(|_| local_array::<u32>(8));
        let more = [10, 20].map(|start| (start, local_array::<u32>(8)));
        let item = local_id(0);
        for turn in 0..2 {
            tiles[turn][item] = turn as u32 + 1;
            more[turn].1[item] = more[turn].0;
        }
        out[item] = tiles[0][item] * 1000 + tiles[1][item] * 100 + more[0].1[item] + more[1].1[item];
    }

    let queue = queue();
    let mut out = queue.zeros(8).unwrap();
    tiles(&queue, 8, &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [1230; 8]);
}

const LONG: usize = 8192;

#[device]
fn shifted(mut items: [u32; LONG], by: u32) -> [u32; LONG] {
    items[by as usize % LONG] += by;
    items
}

/// Each array has 32 KiB, and an item has room for eight.
#[device]
fn shuffled(x: u32) -> u32 {
    let (mut a, mut b) = ([x; LONG], [1; LONG]);
    std::mem::swap(&mut a, &mut b);
    a[3] += 1;
    std::mem::swap(&mut a, &mut b);
    std::mem::swap(&mut a, &mut b);
    std::mem::swap(&mut a, &mut b);
    (a, b) = (b, a);
    let kept = &shifted(a, 3);
    (a, b) = (b, a);
    a = shifted(a, 3);
    b = shifted(b, x);
    (a, b) = (shifted(b, 3), a);
    a = std::mem::replace(&mut b, a);
    a[3] + 10 * b[3] + 100 * kept[3] + 1000 * b[x as usize]
}

#[test]
fn temporaries_that_are_never_alive_together_share_their_room() {
    #[kernel]
    fn run(out: &mut u32) {
        *out = shuffled(*out);
    }

    let queue = queue();
    let mut out = queue.upload(&[5]).unwrap();
    run(&queue, 1, &mut out).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(queue.download(&out).unwrap(), [shuffled(5)]);
}
