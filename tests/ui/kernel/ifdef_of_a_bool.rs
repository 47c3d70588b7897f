use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        wraps: bool,
    }

    unsafe extern "OpenCL" {
        fn blur() { "#ifdef WRAPS\n#endif" }
    }
}

fn main() {}
