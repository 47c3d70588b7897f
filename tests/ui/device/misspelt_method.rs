use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    out[0] = out[1].sqroot();
}

fn main() {}
