use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(#[inline] weight: f32) { "" }
    }
}

fn main() {}
