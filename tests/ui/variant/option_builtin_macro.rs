use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        nan: bool,
    }

    unsafe extern "OpenCL" {}
}

fn main() {}
