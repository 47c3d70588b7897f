use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(weights: [f32; 3]) { "" }
    }
}

fn main() {}
