use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        import!("blur.cl");
    }
}

fn main() {}
