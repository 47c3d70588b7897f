//! Every type of option, every kind of type parameter, and the attributes on the struct.

use cl_runtime::prelude::*;

use crate::samples::{assert_released, gpu, gpu_with_halves};

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
enum Mode {
    Fast,
    VeryExact = -7,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Pair {
    first: u8,
    second: f32,
}

kernel_variant! {
    struct Integers {
        tiny: i8 = -128,
        byte: u8 = 255,
        small: i16 = -300,
        word: u16 = 65535,
        signed: i32 = i32::MIN,
        #[values(1, 2, 4..=8)]
        count: u32 = u32::MAX,
        lowest: i64 = i64::MIN,
        side: u64 = 65536,
        highest: u64 = u64::MAX,
        stride: isize = -1,
        size: usize = 0,
    }

    unsafe extern "OpenCL" {
        fn store(out: &mut [u64]) { "out[0] = SIDE;" }
    }
}

#[test]
fn integers() {
    assert_released("options-integers", Integers::default().source(&gpu()));
}

kernel_variant! {
    struct Floats<R: Real> {
        tenth: R = 0.1,
        single: f32 = -1.5e-40,
        negative_zero: f32 = -0.0,
        endless: f32 = f32::INFINITY,
        not_a_number: f32 = f32::from_bits(0x7fc0_0001),
        wide: f64 = 5e-324,
        wide_endless: f64 = f64::NEG_INFINITY,
        wide_not_a_number: f64 = f64::from_bits(0x7ff8_0000_0000_0001),
    }

    unsafe extern "OpenCL" {
        fn store(factor: R::Arg, out: &mut [R]) { "out[0] = TENTH * factor * R_LIT(2);" }
    }
}

#[test]
fn floats_of_each_width() {
    assert_released("options-f16", Floats::<f16>::default().source(&gpu_with_halves()));
    assert_released("options-f32", Floats::<f32>::default().source(&gpu()));
    assert_released("options-f64", Floats::<f64>::default().source(&gpu()));
}

kernel_variant! {
    struct Choices {
        fast: bool = false,
        #[cl(flag)]
        traced: bool = false,
        mode: Mode = Mode::Fast,
        table: Space = Space::Auto,
        limit: Option<u32> = None,
        fallback: Option<Mode> = None,
        scale: Option<f32> = None,
        #[cl(name = "tileSize")]
        tile: u32 = 8,
        #[cl(host)]
        rounds: u32 = 3,
        formula: Snippet = snippet("x * x"),
        helper: Snippet = snippet("float helper(float x) { return x; }"),
    }

    unsafe extern "OpenCL" {
        source!(helper);

        fn apply(#[space(table)] xs: &[f32], out: &mut [f32]) { "float x = xs[0]; out[0] = helper(FORMULA);" }
    }
}

fn snippet(text: &str) -> Snippet {
    // SAFETY: these programs are never launched.
    unsafe { Snippet::new(text) }
}

#[test]
fn switches_enums_spaces_and_snippets() {
    assert_released("options-unset", Choices::default().source(&gpu()));
    let set = Choices {
        fast: true,
        traced: true,
        mode: Mode::VeryExact,
        table: Space::Constant,
        limit: Some(9),
        fallback: Some(Mode::VeryExact),
        scale: Some(0.25),
        tile: 16,
        rounds: 4,
        formula: snippet("x + // one\n    1"),
        helper: snippet("float helper(float x) {\n    return -x; // é\n}"),
    };
    assert_released("options-set", set.source(&gpu()));
}

kernel_variant! {
    struct Generic<I: Integer, #[cl(name = "item_t")] T: ClType, const N: usize>;

    unsafe extern "OpenCL" {
        fn gather(indices: &[I], items: &mut [T]) { "items[0] = items[indices[N]];" }
    }
}

#[test]
fn type_parameters() {
    assert_released("generic-i8-struct", Generic::<i8, Pair, 3>::default().source(&gpu()));
    assert_released("generic-u32-vector", Generic::<u32, Float3, 0>::default().source(&gpu()));
    assert_released("generic-i64-array", Generic::<i64, [u16; 5], 1>::default().source(&gpu()));
    assert_released("generic-u64-half", Generic::<u64, f16, 64>::default().source(&gpu()));
}

kernel_variant! {
    /// A comment that never reaches C.
    #[require(group.is_power_of_two(), group <= device.max_work_group_size)]
    #[define(HALF = group / 2, BELOW = group - 100, IS_WIDE = group > 32, RATIO = 0.5f32, SPELT = "a + b")]
    #[flags("-cl-mad-enable", "-DFROM_FLAG=1")]
    #[uses(Mode)]
    #[when(group > 32, define(EXTRA = group * group), flags("-cl-no-signed-zeros"), uses(Pair))]
    struct Attributes {
        group: usize = 32,
    }

    unsafe extern "OpenCL" {
        #[work_group(group)]
        fn line() { "" }

        #[work_group(group / 4, 2)]
        fn square() { "" }

        #[work_group(2, 3, 4)]
        #[cl(name = "renamed")]
        fn cube() { "" }

        #[only_if(group > 32)]
        fn wide_only() { "" }

        fn sometimes(
            #[only_if(group > 32)] extra: &[u32], #[only_if(group <= 32)] count: u32, out: &mut [u32]
        ) {
            "out[0] = HALF;"
        }
    }
}

#[test]
fn attributes() {
    assert_released("attributes-narrow", Attributes::default().source(&gpu()));
    assert_released("attributes-wide", Attributes::default().with_group(64).source(&gpu()));
}
