use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        group: u32,
    }

    unsafe extern "OpenCL" {
        fn blur(#[cl(name = "GROUP")] size: u32) { "" }
    }
}

fn main() {}
