use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    let near = vec![1.0; 4];
    out[0] = near[0];
}

fn main() {}
