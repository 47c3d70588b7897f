//! Every form of struct, union and enum, in memory and by value.

use std::marker::PhantomData;

use cl_runtime::prelude::*;

use crate::samples::{assert_released, gpu, gpu_with_halves};

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
#[cl(name = "shade_t")]
enum Shade {
    Dark,
    HTMLWhite = u64::MAX,
}

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
#[repr(i16)]
enum Slope {
    Down = -1,
    Level,
}

/// A comment that never reaches C.
#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
#[cl(name = "padded_t")]
struct Padded {
    byte: u8,
    position: Float3,
    #[cl(name = "is_local")]
    local: ClBool,
    shade: Tag<Shade>,
    slopes: [[Tag<Slope>; 2]; 3],
    marker: PhantomData<u8>,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Tuple(u16, Padded);

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
union Bits {
    whole: u64,
    bytes: [u8; 8],
    pair: Float2,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C, align(128))]
struct Aligned {
    bits: Bits,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Halves {
    scalar: f16,
    vector: Half4,
}

kernel_variant! {
    struct Shapes;

    unsafe extern "OpenCL" {
        fn in_memory(tuples: &[Tuple], aligned: &mut [Aligned], halves: &[Halves]) { "" }
        fn by_value(tuple: Tuple, bits: Bits, aligned: Aligned, halves: Halves, shade: Shade) { "" }
    }
}

#[test]
fn structs_unions_and_enums() {
    assert_released("types-shapes", Shapes::default().source(&gpu()));
    assert_released("types-shapes-fp16", Shapes::default().source(&gpu_with_halves()));
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Band<R: Real, const N: usize> {
    tint: Vector<R, 3>,
    weights: [R; N],
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Boxed<T: ClType> {
    value: T,
}

kernel_variant! {
    struct Instances<R: Real>;

    unsafe extern "OpenCL" {
        fn one_instance(bands: &[Band<R, 2>]) { "" }
        fn several_instances(a: Boxed<u8>, b: Boxed<Band<R, 2>>, c: &[Boxed<[Int2; 3]>]) { "" }
    }
}

#[test]
fn generic_structs() {
    assert_released("types-generic-f32", Instances::<f32>::default().source(&gpu()));
    assert_released("types-generic-f64", Instances::<f64>::default().source(&gpu()));
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C, packed)]
pub struct Packed {
    byte: u8,
    word: u32,
    pair: Double2,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C, packed(2))]
pub struct PackedToTwo {
    byte: u8,
    word: u32,
}

kernel_variant! {
    pub struct Packing;

    unsafe extern "OpenCL" {
        fn in_memory(tight: &[Packed], looser: &mut [PackedToTwo]) { "" }
        fn by_value(tight: Packed, looser: PackedToTwo) { "" }
    }
}

#[test]
fn packed_structs() {
    assert_released("types-packed", Packing::default().source(&gpu()));
}
