use cl_runtime::prelude::*;

kernel_variant! {
    #[values(1)]
    struct Blur;

    unsafe extern "OpenCL" {}
}

fn main() {}
