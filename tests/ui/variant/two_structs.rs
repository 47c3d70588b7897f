use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;
    struct Sharpen;
}

fn main() {}
