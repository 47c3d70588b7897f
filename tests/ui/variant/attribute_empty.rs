use cl_runtime::prelude::*;

kernel_variant! {
    #[require()]
    struct Blur;

    unsafe extern "OpenCL" {}
}

fn main() {}
