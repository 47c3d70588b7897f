use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(#[space(constant)] out: &mut [f32]) { "" }
    }
}

fn main() {}
