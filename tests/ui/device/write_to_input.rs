use cl_runtime::prelude::*;

#[kernel]
fn work(input: &[f32]) {
    input[0] = 1.0;
}

fn main() {}
