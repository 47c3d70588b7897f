//! The two sides of `+=` are evaluated in the host's order, which depends on their types.

#![allow(unused_assignments, reason = "the order is under test")]

use cl_runtime::prelude::*;

agree!(primitives_take_the_value_first other_types_take_the_place_first packed_fields_are_operands);

#[device]
fn bumped(counter: &mut usize) -> usize {
    *counter += 1;
    *counter - 1
}

#[device]
fn primitives_take_the_value_first(x: u32) -> u32 {
    let (mut rows, mut n) = ([(0u32,); 4], 0);
    rows[n].0 += {
        n = 1;
        x
    };
    rows[bumped(&mut n)].0 += n as u32;
    rows[0].0 + 3 * rows[1].0 + 5 * rows[2].0
}

#[device]
fn generic_update<R: Real>(amount: R) -> [R; 2] {
    let (mut sums, mut n) = ([R::ZERO; 2], 0);
    sums[n] += {
        n = 1;
        amount
    };
    sums
}

#[device]
fn other_types_take_the_place_first(x: u32) -> u32 {
    let [generic, _] = generic_update(x as f32);
    let (mut vectors, mut halves, mut numbers, mut n) = ([vec2(0u32, 0); 3], [f16::ZERO; 2], [0u32; 2], 0);
    vectors[bumped(&mut n)] += vec2(x, n as u32);
    halves[n] += {
        n = 0;
        f16::ONE
    };
    numbers[n] += {
        n = 1;
        &x
    };
    generic as u32 + 3 * vectors[0].x + 5 * vectors[0].y + 7 * halves[1].to_f32() as u32 + 11 * numbers[0]
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C, packed)]
struct Packed {
    tag: u8,
    count: u32,
    weights: [u32; 2],
}

#[device]
fn packed_fields_are_operands(x: u32) -> u32 {
    let made = || Packed { tag: 1, count: x, weights: [2, 3] };
    let mut packed = made();
    packed.count += 2;
    packed.weights[x as usize % 2] *= packed.count.min(9);
    u32::from(packed.count > 5 && 7 != made().count) + packed.weights[0] + packed.weights[1] + packed.count
}
