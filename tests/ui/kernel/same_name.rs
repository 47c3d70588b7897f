use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        fn blur() { "" }
        #[cl(name = "blur")]
        fn soften() { "" }
    }
}

fn main() {}
