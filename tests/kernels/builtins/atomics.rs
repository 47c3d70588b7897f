use cl_runtime::prelude::*;

use crate::support::{device, has, offers, queue};

const ITEMS: usize = 96;
const GROUP: usize = 32;

/// Updates whose outcome does not depend on their order, since the values are small whole numbers.
#[device]
fn update<T: Atomic>(value: T, cells: &mut [T]) {
    atomic_add(&mut cells[0], value);
    atomic_sub(&mut cells[1], value);
    atomic_min(&mut cells[2], value);
    atomic_max(&mut cells[3], value);
    // Each value is either swapped out again and added, or left behind.
    let evicted = atomic_swap(&mut cells[4], value);
    atomic_add(&mut cells[5], evicted);
    let mut seen = atomic_load(&mut cells[6]);
    loop {
        let found = atomic_compare_exchange(&mut cells[6], seen, seen.wrapping_add(value));
        if found == seen {
            break;
        }
        seen = found;
    }
}

#[kernel]
#[work_group(GROUP)]
fn in_each_memory<T: Atomic>(values: &[T], global: &mut [T], local: &mut [[T; 7]], private: &mut [[T; 7]]) {
    let value = values[global_id(0)];
    update(value, global);

    let shared = local_array::<T>(7);
    update(value, shared);
    barrier();
    if local_id(0) < 7 {
        local[group_id(0)][local_id(0)] = shared[local_id(0)];
    }

    let mut own = [T::default(); 7];
    update(value, &mut own);
    private[global_id(0)] = own;
}

fn check<T: Atomic>(scale: T) {
    let number = |i: usize| T::from_number((i * 37 % 101) as i32 - 30).wrapping_mul(scale);
    let (queue, values) = (queue(), (0..ITEMS).map(number).collect::<Vec<_>>());
    let mut global = queue.zeros(7).unwrap();
    let (mut local, mut private) = (queue.zeros(ITEMS / GROUP).unwrap(), queue.zeros(ITEMS).unwrap());
    in_each_memory(&queue, ITEMS, &queue.upload(&values).unwrap(), &mut global, &mut local, &mut private)
        .unwrap();

    let agrees = |found: &[T], values: &[T]| {
        let sum = values.iter().fold(T::default(), |sum, &value| sum.wrapping_add(value));
        let extreme = |is_better: fn(&T, &T) -> bool| {
            values
                .iter()
                .fold(T::default(), |best, value| if is_better(value, &best) { *value } else { best })
        };
        let expected = [sum, T::default().wrapping_sub(sum), extreme(T::lt), extreme(T::gt), sum, sum];
        assert_eq!(
            [found[0], found[1], found[2], found[3], found[4].wrapping_add(found[5]), found[6]],
            expected
        );
    };
    agrees(&queue.download(&global).unwrap(), &values);
    for (cells, size) in [(local, GROUP), (private, 1)] {
        let cells = queue.download(&cells).unwrap();
        cells.iter().zip(values.chunks(size)).for_each(|(found, values)| agrees(found, values));
    }
    let mut host = [T::default(); 7];
    values.iter().for_each(|&value| update(value, &mut host));
    agrees(&host, &values);
}

fn has_wide_atomics() -> bool {
    offers("int64-atomics", device().info().has_extension("cl_khr_int64_base_atomics"))
}

#[test]
fn no_update_of_32_bits_is_lost() {
    check(1i32);
    check(1u32);
    check(0.25f32);
}

#[test]
fn no_update_of_64_bits_is_lost() {
    if has_wide_atomics() {
        check(1i64 << 33);
        check(1u64 << 33);
        if has("fp64") {
            check(0.25f64);
        }
    }
}

#[device]
fn flip<I: Atomic + Integer>(item: u32, cells: &mut [I]) {
    let bit = I::ONE.wrapping_shl(item * 3);
    atomic_and(&mut cells[0], !bit);
    atomic_or(&mut cells[1], bit);
    atomic_xor(&mut cells[2], bit);
}

#[kernel]
fn flip_bits<I: Atomic + Integer>(cells: &mut [I]) {
    flip(global_id(0) as u32, cells);
}

#[test]
fn bits_are_changed_one_by_one() {
    fn check<I: Atomic + Integer>() {
        let (queue, mut host) = (queue(), [I::from_number(0x5a5a_1234_a5a5_4321u64); 3]);
        let (mut cells, start) = (queue.upload(&host).unwrap(), host[0]);
        flip_bits(&queue, 20, &mut cells).unwrap();
        (0..20).for_each(|item| flip(item, &mut host));
        let bits = (0..20).fold(I::ZERO, |bits, item| bits | I::ONE.wrapping_shl(item * 3));
        assert_eq!(host, [start & !bits, start | bits, start ^ bits]);
        assert_eq!(queue.download(&cells).unwrap(), host);
    }
    check::<i32>();
    if has_wide_atomics() {
        check::<u64>();
    }
}

#[kernel]
fn take_tickets(counter: &mut [u32], holders: &mut [u32]) {
    let ticket = atomic_add(&mut counter[0], 1);
    memory_fence();
    holders[ticket as usize] = global_id(0) as u32;
}

#[test]
fn each_item_gets_another_old_value() {
    let queue = queue();
    let (mut counter, mut holders) = (queue.zeros(1).unwrap(), queue.zeros(500).unwrap());
    take_tickets(&queue, 500, &mut counter, &mut holders).unwrap();
    let mut holders = queue.download(&holders).unwrap();
    holders.sort();
    assert!(holders.into_iter().eq(0..500));
}

/// A float's atomic addition is a function in the C, and Mesa crashes if a kernel with a barrier really calls
/// one.
#[kernel]
#[work_group(64)]
fn add_four_times(addends: &[f32], sums: &mut [f32]) {
    let cell = &mut local_array::<f32>(64)[local_id(0)];
    for _ in 0..4 {
        atomic_add(cell, addends[global_id(0)]);
    }
    sums[global_id(0)] = *cell;
}

#[test]
fn a_float_in_local_memory_is_added_to_in_a_loop() {
    let queue = queue();
    let mut sums = queue.zeros(128).unwrap();
    add_four_times(&queue, 128, &queue.upload(&[1.5; 128]).unwrap(), &mut sums).unwrap();
    assert_eq!(queue.download(&sums).unwrap(), [6.0; 128]);
}

#[kernel]
fn odd_floats(nan: f32, cells: &mut [f32]) {
    atomic_min(&mut cells[0], nan);
    atomic_max(&mut cells[1], 2.0);
    atomic_add(&mut cells[2], 1.0);
    atomic_compare_exchange(&mut cells[3], nan, 3.0);
    atomic_compare_exchange(&mut cells[4], -0.0, 4.0);
}

#[test]
fn floats_are_compared_by_their_bits_and_a_nan_loses() {
    let queue = queue();
    let mut cells = queue.upload(&[1.0, f32::NAN, f32::NAN, f32::NAN, 0.0]).unwrap();
    odd_floats(&queue, 4, f32::NAN, &mut cells).unwrap();
    assert_eq!(format!("{:?}", queue.download(&cells).unwrap()), "[1.0, 2.0, NaN, 3.0, 0.0]");
}

/// Four items add to each cell, and four subtract the negated addend.
#[kernel]
#[work_group(4)]
fn add_in_global_memory(addends: &[f32], added: &mut [f32], subtracted: &mut [f32]) {
    let cell = group_id(0);
    atomic_add(&mut added[cell], addends[cell]);
    atomic_sub(&mut subtracted[cell], -addends[cell]);
}

#[kernel]
#[work_group(GROUP)]
fn add_in_local_memory(addends: &[f32], sums: &mut [f32]) {
    let cell = &mut local_array::<f32>(GROUP)[local_id(0)];
    *cell = sums[global_id(0)];
    atomic_add(cell, addends[global_id(0)]);
    sums[global_id(0)] = *cell;
}

#[kernel]
fn double(value: &mut f32) {
    *value += *value;
}

#[test]
fn subnormal_floats_are_added_as_on_the_host() {
    let queue = queue();
    let mut probe = queue.upload(&[1e-40]).unwrap();
    double(&queue, 1, &mut probe).unwrap();
    if !offers("denormals", queue.download(&probe).unwrap() != [0.0]) {
        return;
    }
    let edge = 2f32.powi(-100);
    let sizes = [0.0, 1e-40, f32::MIN_POSITIVE, 1.5e-38, edge.next_down(), edge, edge.next_up(), 1.0];
    let numbers: Vec<f32> = sizes.into_iter().flat_map(|size| [size, -size]).collect();
    let pairs = numbers.iter().flat_map(|&start| numbers.iter().map(move |&addend| (start, addend)));
    let (starts, addends): (Vec<f32>, Vec<f32>) = pairs.unzip();

    let [mut added, mut subtracted, mut through_local] = [(); 3].map(|()| queue.upload(&starts).unwrap());
    let given = queue.upload(&addends).unwrap();
    add_in_global_memory(&queue, 4 * starts.len(), &given, &mut added, &mut subtracted).unwrap();
    add_in_local_memory(&queue, starts.len(), &given, &mut through_local).unwrap();
    let ways =
        [("added", 4, added), ("subtracted", 4, subtracted), ("added in local memory", 1, through_local)];
    for (way, times, sums) in ways {
        for ((start, addend), sum) in starts.iter().zip(&addends).zip(queue.download(&sums).unwrap()) {
            let expected = (0..times).fold(*start, |sum, _| sum + addend);
            assert_eq!(sum.to_bits(), expected.to_bits(), "{addend:e} {way} to {start:e} gives {sum:e}");
        }
    }
}
