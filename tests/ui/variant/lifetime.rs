use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur<'a> {
        marker: Option<&'a str>,
    }

    unsafe extern "OpenCL" {}
}

fn main() {}
