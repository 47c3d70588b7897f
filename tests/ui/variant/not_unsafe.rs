use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    extern "OpenCL" {}
}

fn main() {}
