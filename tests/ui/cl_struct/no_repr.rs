use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
struct Particle {
    x: f32,
}

fn main() {}
