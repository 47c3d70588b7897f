use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        #[only_if(true, false)]
        fn blur() { "" }
    }
}

fn main() {}
