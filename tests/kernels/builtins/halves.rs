//! `f16` gives the host's results, whether the device computes with it or can only store it.

use cl_runtime::prelude::*;

use crate::support::{has, queue};

#[device]
fn results(a: f16, b: f16) -> [f16; 8] {
    let truth = |holds: bool| if holds { f16::ONE } else { f16::ZERO };
    let pair = (vec2(a, b) * vec2(b, b) - vec2(a, a)).abs();
    [truth(a < b), truth(a == b), truth(a >= b), a + b, -a, pair.x, pair.y, truth(vec2(a, b) != vec2(b, a))]
}

#[test]
fn halves_are_compared_and_computed_with_on_every_device() {
    #[kernel]
    fn pairs(values: &[f16], out: &mut [f16]) {
        let i = global_id(0);
        let found = results(values[i / values.len()], values[i % values.len()]);
        Vector::<f16, 8>::from_array(found).store(out, 8 * i);
    }

    let values = [0.0, -0.0, 1.0, -2.5, 0.1, 300.0, f32::INFINITY, f32::NAN].map(f16::from_f32);
    let (queue, count) = (queue(), values.len() * values.len());
    let mut out = queue.zeros(8 * count).unwrap();
    pairs(&queue, count, &queue.upload(&values).unwrap(), &mut out).unwrap();
    let bits = |half: f16| if half.is_nan() { u16::MAX } else { half.to_bits() };
    let expected = values.iter().flat_map(|a| values.iter().flat_map(|b| results(*a, *b))).map(bits);
    assert_eq!(Vec::from_iter(queue.download(&out).unwrap().into_iter().map(bits)), Vec::from_iter(expected));
}

#[device]
fn rounded(x: f64) -> [f16; 3] {
    [f16::from_f64(x), f16::from_number(x), vec2(x, 0.0).cast::<f16>().x]
}

#[test]
fn a_double_is_rounded_to_a_half_as_on_the_host() {
    #[kernel]
    fn round(doubles: &[f64], out: &mut [[f16; 3]]) {
        out[global_id(0)] = rounded(doubles[global_id(0)]);
    }

    if !has("fp64") {
        return;
    }
    // Each is just beyond halfway between two halves.
    let doubles = [1.000488281251, 1.0004885, -1.000488281251, 65519.99999999, 1.00146484374999];
    let queue = queue();
    let mut out = queue.zeros(doubles.len()).unwrap();
    round(&queue, doubles.len(), &queue.upload(&doubles).unwrap(), &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), doubles.map(rounded));
}
