use cl_runtime::prelude::*;

kernel_variant! {
    #[when(true)]
    struct Blur;

    unsafe extern "OpenCL" {}
}

fn main() {}
