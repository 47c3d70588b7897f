use cl_runtime::prelude::*;

fn main() {
    let table = vec![1.0f32];
    let _ = device_fn!(|i: usize| table[i]);
}
