use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        include!(PATH);
    }
}

fn main() {}
