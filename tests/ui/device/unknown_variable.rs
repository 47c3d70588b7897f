use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    out[i] = 0.0;
}

fn main() {}
