use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur;
}

fn main() {}
