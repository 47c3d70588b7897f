use cl_runtime::prelude::*;

#[kernel(fastmath)]
fn work(out: &mut [f32]) {
    out[0] = 0.0;
}

fn main() {}
