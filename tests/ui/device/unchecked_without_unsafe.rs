use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    *out.get_unchecked_mut(0) = 1.0;
}

fn main() {}
