use cl_runtime::prelude::*;

fn same<T>(x: T) -> T {
    x
}

#[kernel]
fn work(out: &mut [f32]) {
    out[0] = same(out[1]);
}

fn main() {}
