//! Every kind of parameter of a kernel whose signature is generated.

use cl_runtime::prelude::*;

use crate::samples::{assert_released, gpu, gpu_with_halves};

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
enum Side {
    Left,
    Right,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Link {
    next: DevicePtr<Link>,
    value: DevicePtr<u32>,
}

kernel_variant! {
    struct Values;

    unsafe extern "OpenCL" {
        fn signed_scalars(a: i8, b: i16, c: i32, d: i64) { "" }
        fn unsigned_scalars(a: u8, b: u16, c: u32, d: u64) { "" }
        fn reals(a: f32, b: f64) { "" }
        fn vectors(a: Char2, b: Float3, c: Uint4, d: Short8, e: Double16) { "" }
        fn choices(side: Side, tag: Tag<Side>, #[cl(name = "is_local")] local: ClBool) { "" }

        // It has the name of a built-in.
        safe fn step() {
            r#"
            // A comment, with é.
            #if DEVICE_IS_GPU
            printf("%d\n", 1);
            #endif
            "#
        }
    }
}

#[test]
fn values() {
    assert_released("parameters-values", Values::default().source(&gpu()));
}

kernel_variant! {
    struct Slices;

    unsafe extern "OpenCL" {
        safe fn plain(input: &[f32], output: &mut [Int4]) { "if (output_len > 0) output[0] = input_len;" }
        fn spaces(#[space(constant)] table: &[u8], tile: Local<Float3>, count: u32, more: Local<u64>) { "" }
        fn restricted(
            #[cl(restrict)] input: &[u32], #[cl(restrict, name = "result")] output: &mut [u32]
        ) { "" }
        fn arrays(rows: &[[f32; 3]], grids: &mut [[[Tag<Side>; 2]; 4]]) { "" }
        fn halves(scalars: &[f16], vectors: &mut [Half4], odd: &[Half3], by_value: Half8) { "" }
    }
}

#[test]
fn slices_and_local_arrays() {
    assert_released("parameters-slices", Slices::default().source(&gpu()));
    assert_released("parameters-slices-fp16", Slices::default().source(&gpu_with_halves()));
}

kernel_variant! {
    struct Images;

    unsafe extern "OpenCL" {
        fn read(
            line: &Image1d<Uint4>, plane: &Image2d<Float4>, volume: &Image3d<f32>, sampler: Sampler
        ) { "" }
        fn write(
            line: &mut Image1d<Uint4>, plane: &mut Image2d<Normalized<Uchar4>>, volume: &mut Image3d<f32>
        ) { "" }
    }
}

#[test]
fn images_and_samplers() {
    let mut device = gpu();
    device.extensions.push("cl_khr_3d_image_writes".to_owned());
    assert_released("parameters-images", Images::default().source(&device));
}

kernel_variant! {
    struct Pointers;

    unsafe extern "OpenCL" {
        fn follow(first: DevicePtr<Link>, link: Link, table: &[DevicePtr<f32>], reach: Indirect) { "" }
    }
}

#[test]
fn pointers() {
    assert_released("parameters-pointers", Pointers::default().source(&gpu()));
}
