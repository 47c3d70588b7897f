use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    let near: Vec<f32> = out.iter().copied().collect();
    out[0] = near[0];
}

fn main() {}
