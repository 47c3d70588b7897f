use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    #[cfg(test)]
    barrier();
    #[unroll]
    let first = 1.0;
    out[0] = first;
}

fn main() {}
