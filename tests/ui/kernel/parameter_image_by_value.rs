use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(image: Image2d<f32>) { "" }
    }
}

fn main() {}
