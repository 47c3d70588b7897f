use cl_runtime::prelude::*;

#[kernel]
fn work(scale: f64, out: &mut [f32]) {
    out[0] = out[1] * scale;
}

fn main() {}
