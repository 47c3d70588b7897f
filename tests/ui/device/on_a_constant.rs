use cl_runtime::prelude::*;

#[device]
const GRAVITY: f32 = 9.81;

fn main() {}
