use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur(out: &mut [f32], out_len: u64) { "" }
    }
}

fn main() {}
