use cl_runtime::prelude::*;

#[device]
fn half(x: f32) -> f32 {
    x / 2.0
}

#[kernel]
fn work(out: &mut [f32]) {
    out[0] = half(1);
}

fn main() {}
