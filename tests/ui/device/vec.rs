use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    let mut near = Vec::new();
    near.push(out[0]);
}

fn main() {}
