use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    out.sort_by(|a, b| a.total_cmp(b));
}

fn main() {}
