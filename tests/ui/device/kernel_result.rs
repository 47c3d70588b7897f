use cl_runtime::prelude::*;

#[kernel]
fn first(input: &[f32]) -> f32 {
    input[0]
}

fn main() {}
