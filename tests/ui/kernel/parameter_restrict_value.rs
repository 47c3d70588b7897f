use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(#[cl(restrict)] weight: f32) { "" }
    }
}

fn main() {}
