use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        source!(1 + 1);
    }
}

fn main() {}
