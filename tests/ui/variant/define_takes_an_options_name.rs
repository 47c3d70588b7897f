use cl_runtime::prelude::*;

kernel_variant! {
    #[define(GROUP = 1)]
    struct Blur {
        group: u32,
    }

    unsafe extern "OpenCL" {}
}

fn main() {}
