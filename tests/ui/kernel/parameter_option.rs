use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(weight: Option<f32>) { "" }
    }
}

fn main() {}
