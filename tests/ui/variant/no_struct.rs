use cl_runtime::prelude::*;

kernel_variant! {
    unsafe extern "OpenCL" {}
}

fn main() {}
