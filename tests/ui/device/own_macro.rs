use cl_runtime::prelude::*;

macro_rules! two {
    () => {
        2.0
    };
}

#[kernel]
fn work(out: &mut [f32]) {
    out[0] = two!();
}

fn main() {}
