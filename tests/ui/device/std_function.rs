use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    if out[0] < 0.0 {
        std::process::exit(1);
    }
}

fn main() {}
