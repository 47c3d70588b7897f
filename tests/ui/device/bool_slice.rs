use cl_runtime::prelude::*;

#[kernel]
fn work(flags: &mut [bool]) {
    flags[0] = true;
}

fn main() {}
