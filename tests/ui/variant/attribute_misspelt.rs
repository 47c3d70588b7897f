use cl_runtime::prelude::*;

kernel_variant! {
    #[requires(true)]
    struct Blur;

    unsafe extern "OpenCL" {}
}

fn main() {}
