use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        include!(concat!(env!("OUT_DIR_OF_NOTHING"), "/made.cl"));
    }
}

fn main() {}
