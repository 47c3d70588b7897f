use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        #[cfg(unix)]
        group: u32,
    }

    unsafe extern "OpenCL" {}
}

fn main() {}
