use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        #[cl(flag)]
        radius: u32,
    }

    unsafe extern "OpenCL" {}
}

fn main() {}
