use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    let sum = 0.0;
    sum += out[1];
    out[0] = sum;
}

fn main() {}
