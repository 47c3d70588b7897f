use cl_runtime::prelude::*;

kernel_variant! {
    #[when(true, require(false))]
    struct Blur;

    unsafe extern "OpenCL" {}
}

fn main() {}
