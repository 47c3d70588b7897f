use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    out[0] = match global_id(0) {
        0 => 1.0,
    };
}

fn main() {}
