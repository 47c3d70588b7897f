use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;

    unsafe extern "C" {}
}

fn main() {}
