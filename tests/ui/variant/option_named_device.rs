use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        device: u32,
    }

    unsafe extern "OpenCL" {}
}

fn main() {}
