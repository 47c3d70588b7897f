use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        #[work_group(1, 1, 1, 1)]
        fn blur() { "" }
    }
}

fn main() {}
