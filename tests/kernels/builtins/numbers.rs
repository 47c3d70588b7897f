use cl_runtime::prelude::*;

use super::{pairs, same};
use crate::support::{device, has, queue};

#[device]
fn of_any_number<T: Number>(a: T, b: T) -> [T; 9] {
    let key = a.to_sort_key();
    [
        a.wrapping_add(b),
        a.wrapping_sub(b),
        a.wrapping_mul(b),
        T::from_sort_key(key),
        T::from_sort_key(key ^ 0xf000_0000_0000_0005),
        T::from_number((key < b.to_sort_key()) as u8),
        T::from_number(i16::from_number(a)),
        T::from_number(f32::from_number(a)),
        if a < b { T::LOWEST } else { T::HIGHEST },
    ]
}

#[device]
fn of_integers<I: Integer>(a: I, b: I) -> [I; 17] {
    let by = u32::from_number(b);
    [
        a.wrapping_neg(),
        a.wrapping_abs(),
        a.wrapping_pow(by),
        a.wrapping_shl(by),
        a.wrapping_shr(by),
        a.saturating_add(b),
        a.saturating_sub(b),
        a.saturating_mul(b),
        I::from_number(a.count_ones()),
        I::from_number(a.leading_zeros()),
        I::from_number(a.trailing_zeros()),
        a.rotate_left(by),
        a.rotate_right(by),
        a.reverse_bits(),
        a.swap_bytes(),
        a & b,
        (a | b) ^ !b,
    ]
}

#[kernel]
fn integers<I: Integer>(pairs: &[[I; 2]], shared: &mut [[I; 9]], own: &mut [[I; 17]]) {
    let [a, b] = pairs[global_id(0)];
    shared[global_id(0)] = of_any_number(a, b);
    own[global_id(0)] = of_integers(a, b);
}

fn check_integers<I: Integer>() {
    let (queue, pairs) = (queue(), pairs::<I>(100));
    let (mut shared, mut own) = (queue.zeros(pairs.len()).unwrap(), queue.zeros(pairs.len()).unwrap());
    integers(&queue, pairs.len(), &queue.upload(&pairs).unwrap(), &mut shared, &mut own).unwrap();
    let found = queue.download(&shared).unwrap().into_iter().zip(queue.download(&own).unwrap());
    for ([a, b], found) in pairs.into_iter().zip(found) {
        assert_eq!(found, (of_any_number(a, b), of_integers(a, b)), "{a} and {b}");
    }
}

#[test]
fn generic_integers_give_the_hosts_bits() {
    check_integers::<i8>();
    check_integers::<u16>();
    check_integers::<i32>();
    check_integers::<u64>();
}

#[test]
fn on_the_host_generic_integers_do_what_std_does() {
    macro_rules! check {
        ($($integer:ty)*) => {$(
            for [a, b] in pairs::<$integer>(1000) {
                let by = b as u32;
                let expected = [
                    a.wrapping_neg(), (a as i128).unsigned_abs() as _, a.wrapping_pow(by), a.wrapping_shl(by),
                    a.wrapping_shr(by),
                    a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b),
                    a.count_ones() as _, a.leading_zeros() as _, a.trailing_zeros() as _,
                    a.rotate_left(by), a.rotate_right(by), a.reverse_bits(), a.swap_bytes(), a & b,
                    (a | b) ^ !b,
                ];
                assert_eq!(of_integers(a, b), expected);
                assert_eq!(a.to_sort_key().cmp(&b.to_sort_key()), a.cmp(&b));
                assert_eq!((f32::from_number(a), i16::from_number(a)), (a as f32, a as i16));
            }
            for [a, _] in pairs::<f32>(1000) {
                assert_eq!(<$integer>::from_number(a), a as $integer);
            }
        )*};
    }
    check!(i8 u8 i16 u16 i32 u32 i64 u64);
}

/// These give the host's value. A zero's sign is open for `min` and `max`, and Rusticl loses it in rounding
/// doubles.
#[device]
fn exact<R: Real>(a: R, b: R) -> [R; 13] {
    let tests = [a.is_nan(), a.is_infinite(), a.is_finite(), a.is_sign_positive(), a.total_cmp(&b).is_lt()];
    [
        a.abs(),
        a.min(b),
        a.max(b),
        a.clamp(-R::ONE, R::ONE),
        a.floor(),
        a.ceil(),
        a.round(),
        a.round_ties_even(),
        a.trunc(),
        a.fract(),
        a.signum(),
        a.copysign(b),
        R::from_number(tests.iter().fold(0u8, |bits, &test| 2 * bits + test as u8)),
    ]
}

/// These are within OpenCL's tolerances. Both numbers lie between 0 and 1.
#[device]
fn close<R: Real>(a: R, b: R) -> [[R; 8]; 4] {
    let (sin, cos) = a.sin_cos();
    [
        [a.sqrt(), a.rsqrt(), a.cbrt(), a.recip(), a.powi(3), a.powf(b), a.hypot(b), a.mul_add(b, b)],
        [a.exp(), a.exp2(), a.exp_m1(), a.ln(), a.ln_1p(), a.log2(), a.log10(), a.log(b)],
        [
            a.sin() + sin,
            a.cos() + cos,
            a.tan(),
            a.asin(),
            a.acos(),
            a.atan(),
            a.atan2(b),
            a.to_degrees().to_radians(),
        ],
        [
            a.sinh(),
            a.cosh(),
            a.tanh(),
            a.asinh(),
            (a + R::ONE).acosh(),
            a.atanh(),
            (-a).rem_euclid(b),
            (-a).div_euclid(b),
        ],
    ]
}

#[kernel]
fn reals<R: Real>(pairs: &[[R; 2]], shared: &mut [[R; 9]], own: &mut [[R; 13]], near: &mut [[[R; 8]; 4]]) {
    let i = global_id(0);
    let [a, b] = pairs[i];
    shared[i] = of_any_number(a, b);
    own[i] = exact(a, b);
    if i < near.len() {
        near[i] = close(a, b);
    }
}

fn check_reals<R: Real>() {
    // Not every device has subnormal numbers.
    let is_tame = |x: &R| x.is_nan() || *x == R::ZERO || x.abs().to_f64() > 1e-2;
    // Rusticl on a CPU does not round a double beyond 2^31.
    let is_rounded =
        |x: &R| device().info().platform != "rusticl" || !(2e9..1e16).contains(&x.abs().to_f64());
    let fractions = [[0.3, 0.7], [0.81, 0.25], [0.06, 0.5]].map(|pair| pair.map(R::from_f64));
    let mut pairs = [&fractions[..], &pairs::<R>(300)].concat();
    pairs.retain(|pair| pair.iter().all(is_tame) && is_rounded(&pair[0]));

    let queue = queue();
    let (mut shared, mut own) = (queue.zeros(pairs.len()).unwrap(), queue.zeros(pairs.len()).unwrap());
    let mut near = queue.zeros(fractions.len()).unwrap();
    reals(&queue, pairs.len(), &queue.upload(&pairs).unwrap(), &mut shared, &mut own, &mut near).unwrap();

    let found = queue.download(&shared).unwrap().into_iter().zip(queue.download(&own).unwrap());
    for ([a, b], (shared, own)) in pairs.into_iter().zip(found) {
        let agrees = shared.into_iter().zip(of_any_number(a, b)).all(|(x, y)| same(x, y));
        assert!(agrees, "{a} and {b}:\n{shared:?}\n{:?}", of_any_number(a, b));
        let agrees = own.into_iter().zip(exact(a, b)).all(|(x, y)| x == y || same(x, y));
        assert!(agrees, "{a} and {b}:\n{own:?}\n{:?}", exact(a, b));
    }
    for ([a, b], found) in fractions.into_iter().zip(queue.download(&near).unwrap()) {
        for (index, (x, y)) in found.as_flattened().iter().zip(close(a, b).as_flattened()).enumerate() {
            let tolerance = R::from_f64(16.0) * R::EPSILON * y.abs();
            assert!((*x - *y).abs() <= tolerance, "function {index} of {a} and {b}: {x}, not {y}");
        }
    }
}

#[test]
fn generic_floats_agree_with_the_host() {
    check_reals::<f32>();
    if has("fp64") {
        check_reals::<f64>();
    }
    if has("fp16") {
        check_reals::<f16>();
    }
}

#[test]
fn on_the_host_generic_floats_do_what_std_does() {
    for [a, b] in pairs::<f32>(1000) {
        let found = [RealMath::sin(a), RealMath::powf(a, b), RealMath::mul_add(a, b, a), RealMath::abs(a)];
        let expected = [a.sin(), a.powf(b), a.mul_add(b, a), a.abs()];
        assert!(found.into_iter().zip(expected).all(|(x, y)| same(x, y)), "{a} and {b}");
        assert_eq!(a.to_sort_key().cmp(&b.to_sort_key()), a.total_cmp(&b));
        assert_eq!(f32::from_sort_key(a.to_sort_key()).to_bits(), a.to_bits());
    }
}

#[device]
fn through_half(x: f32) -> [f32; 3] {
    let half = f16::from_f32(x);
    [half.to_f32(), half.to_bits() as f32, f16::from_bits(half.to_bits() ^ 0x8000).max(half).to_f32()]
}

#[kernel]
fn halves(values: &[f32], out: &mut [[f32; 3]]) {
    out[global_id(0)] = through_half(values[global_id(0)]);
}

#[test]
fn halves_have_their_own_methods() {
    if has("fp16") {
        let (queue, values) = (queue(), [0.1, -3.7, 65_000.0, 1e6]);
        let mut out = queue.zeros(4).unwrap();
        halves(&queue, 4, &queue.upload(&values).unwrap(), &mut out).unwrap();
        assert_eq!(queue.download(&out).unwrap(), values.map(through_half));
    }
}
