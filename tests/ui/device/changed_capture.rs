use cl_runtime::prelude::*;

fn main() {
    let mut total = 0.0f32;
    let _ = device_fn!(|x: f32| total += x);
    total += 1.0;
    println!("{total}");
}
