use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(sampler: &Sampler) { "" }
    }
}

fn main() {}
