use cl_runtime::prelude::*;

#[kernel]
fn work(input: Vec<f32>) {
    let _ = input;
}

fn main() {}
