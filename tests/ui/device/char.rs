use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [u8]) {
    let letter = 'a';
    out[0] = letter as u8;
}

fn main() {}
