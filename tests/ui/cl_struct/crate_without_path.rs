use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
#[cl(crate)]
struct Particle {
    x: f32,
}

fn main() {}
