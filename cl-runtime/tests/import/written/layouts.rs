// Written by `cl-runtime import`, which may replace this file while this line is here.

use cl_runtime::prelude::*;

/// The values of `enum direction`.
#[allow(dead_code)]
pub mod direction {
    pub const DOWN: i32 = -1;
    pub const UP: i32 = 1;
}

/// The values of `finish_t`.
#[allow(dead_code)]
pub mod finish {
    pub const FINISH_MATTE: u32 = 0;
    pub const FINISH_GLOSS: u32 = 2147483648;
}

#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[cl(extern, name = "Buffer")]
#[repr(C, packed)]
pub struct Buffer_ {
    pub tag: u8,
    pub value: u32,
}

#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[cl(extern, name = "body_t")]
#[repr(C)]
pub struct Body {
    pub position: Float3,
    #[cl(name = "massKg")]
    pub mass_kg: f32,
}

#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[cl(extern, name = "gaps")]
#[repr(C, align(64))]
pub struct Gaps {
    pub first: u8,
    #[cl(unchecked)]
    pub padding_: [u8; 15],
    pub spaced: i32,
    pub padding: u8,
    // These are the field's bytes: Rust cannot pack one field more tightly than its struct.
    #[cl(unchecked)]
    pub tight: [u8; 4],
}

#[derive(ClStruct, Clone, Copy, Default)]
#[cl(extern, name = "shape")]
#[repr(C)]
pub struct Shape {
    pub kind: i32,
    #[cl(unchecked)]
    pub inner: ShapeMember1,
    #[cl(unchecked)]
    pub range: [ShapeRange; 2],
    pub raw: Word,
}

#[derive(ClStruct, Clone, Copy)]
#[cl(name = "ShapeMember1_imported")]
#[repr(C)]
pub union ShapeMember1 {
    pub radius: f32,
    pub corner: Int2,
}

impl Default for ShapeMember1 {
    fn default() -> Self {
        // SAFETY: a `ClStruct` is valid with any bits.
        unsafe { core::mem::zeroed() }
    }
}

#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[cl(name = "ShapeRange_imported")]
#[repr(C)]
pub struct ShapeRange {
    pub low: i16,
    pub high: i16,
}

#[derive(ClStruct, Clone, Copy, Debug)]
#[cl(extern, name = "struct material")]
#[repr(C)]
pub struct Material {
    pub bodies: [Body; 2],
    pub finish: u32,
    #[cl(name = "type")]
    pub type_: i32,
    #[cl(name = "self")]
    pub self_: i8,
    #[cl(name = "isLit")]
    pub is_lit: u8,
    pub grid: [[i16; 40]; 2],
}

impl Default for Material {
    fn default() -> Self {
        // SAFETY: a `ClStruct` is valid with any bits.
        unsafe { core::mem::zeroed() }
    }
}

#[derive(ClStruct, Clone, Copy)]
#[cl(extern, name = "word")]
#[repr(C)]
pub union Word {
    pub bits: u32,
    pub number: f32,
    pub bytes: Uchar4,
}

impl Default for Word {
    fn default() -> Self {
        // SAFETY: a `ClStruct` is valid with any bits.
        unsafe { core::mem::zeroed() }
    }
}

kernel_variant! {
    pub struct Layouts;

    unsafe extern "OpenCL" {
        include!("../kernels/layouts.cl");
        source!("#undef kind");

        pub fn fill(
            material: &mut [Material],
            buffers: &mut [Buffer_],
            spread: &mut [Gaps],
            shapes: &mut [Shape],
            body: Body,
            #[cl(c_type = "finish_t")] finish: u32,
            #[cl(c_type = "__global const enum direction*")] way: &[i32],
        );
    }
}
