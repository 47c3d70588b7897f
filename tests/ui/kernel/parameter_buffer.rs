use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(pixels: Vec<f32>) { "" }
    }
}

fn main() {}
