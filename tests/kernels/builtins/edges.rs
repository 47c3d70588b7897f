//! What drivers' optimisers get wrong: the smallest integers, zeros, infinities, large doubles, and some
//! branches.

use cl_runtime::prelude::*;

use crate::support::{has, queue};

/// The results of a `#[device]` function of one input, on the device and on the host.
macro_rules! both {
    ($function:ident: $input:ty => $output:ty, $inputs:expr) => {{
        #[kernel]
        fn apply(inputs: &[$input], out: &mut [$output]) {
            out[global_id(0)] = $function(inputs[global_id(0)]);
        }

        let (queue, inputs) = (queue(), Vec::from_iter($inputs));
        let mut out = queue.zeros(inputs.len()).unwrap();
        apply(&queue, inputs.len(), &queue.upload(&inputs).unwrap(), &mut out).unwrap();
        for (input, found) in inputs.into_iter().zip(queue.download(&out).unwrap()) {
            assert_eq!(found, $function(input), "for {input:?}");
        }
    }};
}

/// A zero that only the driver's optimiser finds.
#[device]
fn nothing() -> i64 {
    let mut count = 0;
    for step in [1, -1] {
        count += step;
    }
    count
}

#[test]
fn the_smallest_integer_is_its_own_negation() {
    #[device]
    fn signs(x: i64) -> [i64; 8] {
        let (word, short) = ((x >> 32) as i32, (x >> 48) as i16);
        [
            x.wrapping_neg() >> 63,
            nothing().wrapping_sub(x) >> 63,
            if (!x).wrapping_add(1) < 0 { -1 } else { 0 },
            (word.wrapping_mul(-1) >> 31).into(),
            short.wrapping_neg().into(),
            (nothing() as i16).wrapping_sub(short).into(),
            (-vec2(short, 1)).cast::<i32>().x.into(),
            (Vector::<i16, 4>::splat(nothing() as i16) - Vector::splat(short)).cast::<i64>().w,
        ]
    }

    both!(signs: i64 => [i64; 8], [i64::MIN, i64::MIN + 1, -5, 0, i64::MAX].repeat(8));
}

#[test]
fn the_smallest_integer_is_its_own_absolute_value() {
    #[device]
    fn signs(x: i64) -> [i64; 4] {
        let word = (x >> 32) as i32;
        let by_mask = (word ^ word >> 31).wrapping_sub(word >> 31);
        [
            x.wrapping_abs().max(0),
            word.wrapping_abs().max(0).into(),
            (word.wrapping_abs() < 0).into(),
            (by_mask < 0).into(),
        ]
    }

    both!(signs: i64 => [i64; 4], [i64::MIN, i64::MIN + 1, -5 << 32, 0, i64::MAX]);
}

#[test]
fn a_maximum_keeps_its_negated_operand_and_can_be_compared() {
    #[device]
    fn extremes(x: i64) -> [i32; 3] {
        let (low, middle, high) = (x as i32, (x >> 16) as i32, (x >> 32) as i32);
        let least = (x as u16).max(3);
        [
            low.max(middle.wrapping_mul(-2)).max(high),
            low.min((middle as u32).wrapping_neg() as i32).min(high),
            if least == 3 { high } else { least.into() },
        ]
    }

    both!(extremes: i64 => [i32; 3], [-128, 2, 5 << 16, 5 << 16 | 1 << 32, -7 << 16, i64::MAX]);
}

#[test]
fn a_byte_becomes_a_float_in_one_branch() {
    #[device]
    fn negated(x: u64) -> u32 {
        let byte = x as u8;
        (-(if byte & 1 == 0 { byte as f32 } else { f32::INFINITY })).to_bits()
    }

    both!(negated: u64 => u32, [0, 1, 254, 255]);
}

#[test]
fn the_code_after_loops_with_several_exits_runs() {
    #[device]
    fn turns([mut left, limit]: [u32; 2]) -> u32 {
        let (mut is_first, mut count) = (true, 0);
        loop {
            'search: {
                'rows: loop {
                    loop {
                        if std::mem::replace(&mut is_first, false) {
                            break;
                        }
                        if left > 0 {
                            break 'rows;
                        }
                    }
                    if limit >= 4 {
                        break 'search;
                    }
                }
                if limit >= 5 {
                    return 99;
                }
                count += 1;
            }
            left -= 1;
            if left == 0 {
                return count;
            }
        }
    }

    both!(turns: [u32; 2] => u32, [[1, 0], [3, 1], [2, 4], [2, 5]]);
}

#[device]
fn bits(x: f64) -> u64 {
    if x.is_nan() { 1 } else { x.to_bits() }
}

#[test]
fn a_constant_zero_does_not_hide_an_infinity_or_a_sign() {
    #[device]
    fn with_zero(x: f32) -> [u32; 7] {
        let zero = nothing() as f32;
        let all = [x * 0.0, x + 0.0, 0.0 - x, x / 0.0, x * zero, x.mul_add(1.0, zero), (vec2(x, x) * 0.0).y];
        all.map(|x| if x.is_nan() { 1 } else { x.to_bits() })
    }

    both!(with_zero: f32 => [u32; 7], [f32::INFINITY, -1.0, -0.0, 0.0, f32::NAN, 2.5]);
}

#[test]
fn a_maths_function_takes_an_infinity_that_the_optimiser_finds() {
    #[device]
    fn of_infinity(x: f32) -> [u32; 4] {
        let infinite = 1.0 / nothing() as f32;
        [(infinite % x).is_nan(), x % infinite == x, infinite.sin().is_nan(), (-infinite).exp() == 0.0]
            .map(u32::from)
    }

    both!(of_infinity: f32 => [u32; 4], [1.5, -3.0]);
}

#[test]
fn a_constant_nan_is_rounded_to_nan() {
    #[device]
    fn less_nan(x: f64) -> [i8; 3] {
        let less = |nan: f64| if x > 0.0 { x - nan } else { x } as i8;
        [less(f64::NAN.ceil()), less(f64::NAN.floor()), less(f64::NAN.trunc())]
    }

    if has("fp64") {
        both!(less_nan: f64 => [i8; 3], [31.0, -3.0]);
    }
}

#[test]
fn a_rotation_takes_any_constant() {
    #[device]
    fn rotated(x: u64) -> [u64; 4] {
        [
            x.rotate_right(32),
            x.rotate_right(7),
            x.rotate_left(u32::MAX - 31),
            (x as u8).rotate_right(11).into(),
        ]
    }

    both!(rotated: u64 => [u64; 4], [0x5a1a_38f3_4aa1_b860, 1]);
}

#[test]
fn overflows_are_told() {
    #[device]
    fn flags([a, b]: [i32; 2]) -> [[i32; 2]; 6] {
        let (by, byte) = (b as u32, a as u8);
        let (negated, overflows) = byte.overflowing_neg();
        [
            a.overflowing_add(b),
            a.overflowing_sub(b),
            a.overflowing_neg(),
            a.overflowing_shl(by),
            a.overflowing_shr(by),
            (negated.into(), overflows),
        ]
        .map(|(value, flag)| [value, flag.into()])
    }

    let inputs = [[i32::MIN, 1], [i32::MAX, 31], [0, 32], [-5, -1], [7, i32::MIN]];
    both!(flags: [i32; 2] => [[i32; 2]; 6], inputs);
}

#[test]
fn doubles_are_rounded_exactly() {
    #[device]
    fn rounded(x: f64) -> [u64; 7] {
        [x.trunc(), x.round(), x.fract(), x.floor(), x.ceil(), x.round_ties_even(), vec2(x, x).round().y]
            .map(bits)
    }

    let magnitudes = [3000000000.25, 0.3, 0.5, 1.5, 2.5, 0.49999999999999994, 4503599627370495.5, 1e300, 0.0];
    let inputs = magnitudes.into_iter().chain([f64::INFINITY, f64::NAN]).flat_map(|x| [x, -x]);
    if has("fp64") {
        both!(rounded: f64 => [u64; 7], inputs);
    }
}

#[test]
fn the_magnitude_of_nan_is_cast_to_zero() {
    #[device]
    fn whole(x: f32) -> [i64; 3] {
        [x.abs() as i64, -x.abs() as i64, x.abs() as u64 as i64]
    }

    both!(whole: f32 => [i64; 3], [f32::NAN, -f32::NAN, -2.5, f32::INFINITY]);
}

#[test]
fn a_truth_that_becomes_a_float_has_a_floats_bits() {
    #[device]
    fn hashed([a, b]: [u32; 2]) -> u64 {
        let truth = f32::from(u8::from(a != b && a > b / 3));
        u64::from(truth.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    both!(hashed: [u32; 2] => u64, [[5, 5], [5, 6], [1, 9]]);
}

#[test]
fn remainders_of_subnormal_numbers_are_exact() {
    #[device]
    fn remainders([x, y]: [u64; 2]) -> [u64; 2] {
        let single = f32::from_bits((x >> 32) as u32) % f32::from_bits((y >> 32) as u32);
        [bits(f64::from_bits(x) % f64::from_bits(y)), bits(single.into())]
    }

    let mut random = fastrand::Rng::with_seed(5);
    let edges = [0.0, 1.0, f64::MAX, f64::INFINITY, f64::NAN].map(f64::to_bits);
    let mut word = move || match random.u8(..3) {
        0 => random.u64(..),
        1 => random.u64(..) >> random.u32(8..64) | random.u64(..2) << 63,
        _ => edges[random.usize(..edges.len())],
    };
    if has("fp64") {
        both!(remainders: [u64; 2] => [u64; 2], (0..1000).map(|_| [word(), word()]));
    }
}

#[test]
fn a_loop_keeps_the_order_of_its_arithmetic() {
    /// Its wide vector makes Intel's CPU compiler run the turns of a loop side by side, in place of the
    /// items.
    #[device]
    fn repeated(turns: u32) -> [f32; 3] {
        let factor = (Vector::<f32, 8>::splat(turns as f32) * 0.001)[turns as usize % 8] + 1.0;
        let (mut sum, mut product, mut quotient) = (0.7, 0.7, 0.7);
        for _ in 0..u64::from(turns) {
            sum += factor;
            product *= factor;
        }
        for _ in 0..u64::from(turns) {
            quotient /= factor;
        }
        [sum, product, quotient]
    }

    both!(repeated: u32 => [f32; 3], 0..100);
}

#[test]
fn a_byte_can_be_chosen_against_a_constant() {
    #[device]
    fn chosen(x: i8) -> [i32; 3] {
        let widened = if x % 3 == 0 { i32::from(x.rotate_left(1)) } else { 1 };
        [x.saturating_mul(x).into(), widened, ((f32::from(x) * 3.0) as i8).into()]
    }

    both!(chosen: i8 => [i32; 3], i8::MIN..=i8::MAX);
}

#[test]
fn products_and_sums_are_fused() {
    #[device]
    fn fused([x, y, z]: [f64; 3]) -> [u64; 2] {
        let single = (x as f32 * 1e-20).mul_add(y as f32 * 1e-20, z as f32 * 1e-40);
        [bits(x.mul_add(y, z)) ^ bits((x as f32).mul_add(y as f32, z as f32).into()), bits(single.into())]
    }

    let mut random = fastrand::Rng::with_seed(3);
    let mut double = move |exponents: std::ops::Range<u64>| {
        let digits = random.u64(..1 << 52) & u64::MAX << (random.u32(..2) * random.u32(..52));
        f64::from_bits(random.u64(..2) << 63 | random.u64(exponents) << 52 | digits)
    };
    // Near 1 they cancel, near the square root of the smallest they underflow, and elsewhere they overflow
    // too.
    let inputs = (0..40_000).map(|turn| match turn % 4 {
        0 => [double(1020..1026), double(1020..1026), double(960..1090)],
        1 => [double(480..520), double(480..520), double(0..3)],
        2 => [double(0..2048), double(0..2048), double(0..2048)],
        _ => {
            let (x, y) = (double(900..1100), double(0..1100));
            [x, y, -x * y]
        }
    });
    if has("fp64") {
        both!(fused: [f64; 3] => [u64; 2], inputs);
    }
}
