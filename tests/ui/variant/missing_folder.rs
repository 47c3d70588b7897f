use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        include_dir!("missing");
    }
}

fn main() {}
