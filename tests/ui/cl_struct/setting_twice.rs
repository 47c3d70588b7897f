use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
#[cl(extern, extern)]
struct Particle {
    x: f32,
}

fn main() {}
