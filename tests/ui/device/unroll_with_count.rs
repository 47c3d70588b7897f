use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    #[unroll(4)]
    for i in 0..8 {
        out[i] = 0.0;
    }
}

fn main() {}
