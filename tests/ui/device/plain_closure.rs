use cl_runtime::prelude::*;

#[kernel]
fn fill(make: impl Fn() -> f32, out: &mut [f32]) {
    out[0] = make();
}

fn run(queue: &Queue, out: &mut Buffer<f32>) -> cl_runtime::Result<()> {
    fill(queue, 1, || 1.0, out)
}

fn main() {}
