use cl_runtime::prelude::*;

#[kernel]
fn work(index: u32, out: &mut [f32]) {
    out[index] = 0.0;
}

fn main() {}
