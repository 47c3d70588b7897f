use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    out[get_global_id(0)] = 0.0;
}

fn main() {}
