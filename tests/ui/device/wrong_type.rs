use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    let i = global_id(0);
    out[i] = i;
}

fn main() {}
