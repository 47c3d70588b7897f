use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "OpenCL" {
        source!("#include \"missing.h\"");
    }
}

fn main() {}
