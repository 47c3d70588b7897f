use cl_runtime::prelude::*;

#[kernel]
fn work(out: &mut [f32]) {
    #[unroll]
    let weights = [
        #[cfg(test)]
        1.0,
        2.0,
    ];
    out[0] = weights[0];
}

fn main() {}
