use cl_runtime::prelude::*;

struct Pair {
    first: f32,
}

#[kernel]
fn work(out: &mut [f32]) {
    let pair = Pair { first: 1.0 };
    out[0] = pair.first;
}

fn main() {}
