//! Kernels and types that the user's own C defines.

use cl_runtime::prelude::*;

use crate::samples::{assert_released, gpu};

#[derive(ClStruct, Clone, Copy)]
#[cl(extern, name = "body_t")]
#[repr(C)]
struct Body {
    id: i32,
    position: Float4,
    history: [f32; 2],
}

#[derive(ClStruct, Clone, Copy)]
#[cl(extern, name = "struct sample")]
#[repr(C)]
struct Sample {
    level: u8,
    body: Body,
}

/// Generated, but it has to follow the code that defines its field.
#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Orbit {
    body: Body,
    period: f32,
}

kernel_variant! {
    #[define(PRECISION = R::BITS)]
    struct Legacy<#[cl(extern, name = "real")] R: Real> {
        #[cl(flag)]
        weighted: bool = false,
    }

    unsafe extern "OpenCL" {
        include!("kernels/legacy.cl");

        fn weigh(
            #[cl(c_type = "const __global realV*")] input: &[R],
            bodies: &mut [Body],
            #[only_if(weighted)] weight: R,
        );

        #[work_group(8, 2)]
        #[cl(name = "Gather")]
        fn gather(
            #[space(constant)] table: &[u32],
            #[cl(c_type = "__global void*")] raw: &mut [u8],
            tile: Local<f32>,
            sample: Sample,
            #[cl(c_type = "count_t")] count: u32,
        );

        fn paint(from: &Image2d<Float4>, sampler: Sampler, to: &mut Image2d<Float4>);

        fn nothing();

        fn generated(orbits: &mut [Orbit]) { "orbits[0].period = orbits[0].body.id;" }
    }
}

#[test]
fn existing_kernels_and_types() {
    assert_released("existing-f32", Legacy::<f32>::default().source(&gpu()));
    assert_released("existing-f64-weighted", Legacy::<f64>::default().with_weighted(true).source(&gpu()));
}
