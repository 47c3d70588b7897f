use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [u64]) {
    out[0] = ((out[1] as u128 * 3) >> 64) as u64;
}

fn main() {}
