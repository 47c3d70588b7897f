//! Arrays, slices and iterators.

use cl_runtime::prelude::*;

agree!(sub_slices adaptors consumers changed_in_place nested_arrays private_arrays);

#[device]
fn weighted(items: &[u32]) -> u32 {
    let mut total = 0;
    for (index, item) in items.iter().enumerate() {
        total += (index as u32 + 1) * item;
    }
    total
}

#[device]
fn sub_slices(x: u32) -> u32 {
    let items: [u32; 8] = std::array::from_fn(|i| x + i as u32);
    let middle = x as usize % 8;
    let (left, right) = items.split_at(middle);
    let ends = match right {
        [] => 0,
        [only] => *only,
        [first, rest @ ..] => first + rest.len() as u32,
    };
    let beyond = items.get(x as usize).copied().unwrap_or(3) + left.last().map_or(0, |last| *last);
    weighted(left) + weighted(&right[1..]) + weighted(&items[2..=4]) + ends + beyond
}

#[device]
fn adaptors(x: u32) -> u32 {
    let (items, mut total) = ([3, 1, 4, 1, 5, 9, 2, 6].map(|item| item + x), 0);
    for (a, b) in items.iter().zip((0..x).step_by(3)).rev() {
        total = total % 1000 * 3 + a + b;
    }
    for pair in items.windows(2).skip(1).take(x as usize) {
        total += pair[0] ^ pair[1];
    }
    for chunk in items.chunks(3) {
        total += weighted(chunk);
    }
    for item in items.into_iter().filter(|item| item % 2 == 1).chain(1..3) {
        total = total % 1000 * 2 + item;
    }
    for i in (-3..x.min(9) as i32).rev().step_by(2) {
        total = total % 1000 * 2 + i.unsigned_abs();
    }
    total
}

#[device]
fn consumers(x: u32) -> u32 {
    let items = [x % 7, 3, x % 4, 5];
    let largest = items.iter().map(|item| *item as f32).fold(0.0, f32::max);
    let found = items.iter().position(|item| *item == 0).unwrap_or(9)
        + items.iter().filter(|item| **item > 2).count();
    let truths = [
        items.iter().any(|item| *item == 6),
        items.iter().all(|item| *item > 0),
        items.contains(&2),
        (2..5).contains(&x),
    ];
    let bits = truths.iter().fold(0, |bits, truth| bits * 2 + u32::from(*truth));
    largest as u32
        + 10 * found as u32
        + 1000 * bits
        + items.iter().min().unwrap()
        + (1..=x % 6).product::<u32>()
}

#[device]
fn changed_in_place(x: u32) -> u32 {
    let mut items = [1, 2, 3, 4, 5, 6];
    for item in &mut items {
        *item += x;
    }
    items.swap(0, x as usize % 6);
    items[1..4].reverse();
    let (left, right) = items.split_at_mut(3);
    left[..2].copy_from_slice(&right[1..]);
    right[..x as usize % 3].fill(7);
    items.iter_mut().step_by(2).for_each(|item| *item *= 2);
    weighted(&items)
}

#[device]
fn transposed<const N: usize>(matrix: [[u32; N]; N]) -> [[u32; N]; N] {
    let mut result = [[0; N]; N];
    for row in 0..N {
        for column in 0..N {
            result[column][row] = matrix[row][column];
        }
    }
    result
}

#[device]
fn nested_arrays(x: u32) -> u32 {
    let mut matrix = [[x, 1, 2], [3, x + 1, 4], [5, 6, 7]];
    matrix = transposed(matrix);
    matrix[0] = matrix[x as usize % 3];
    weighted(&matrix[0]) + weighted(matrix[2].as_slice()) + u32::from(matrix[0] == matrix[1])
}

#[device]
fn private_arrays(x: u32) -> u32 {
    let mut stack = private_array((0u32, false), 2 * 3);
    stack[x as usize % 6] = (x, true);
    stack
        .iter()
        .enumerate()
        .filter_map(|(index, (value, is_set))| is_set.then_some(value + index as u32))
        .sum()
}
