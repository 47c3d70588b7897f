use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        source!(helpers);
    }
}

fn main() {}
