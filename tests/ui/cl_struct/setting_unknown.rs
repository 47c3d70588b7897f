use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
#[cl(nmae = "p")]
struct Particle {
    x: f32,
}

fn main() {}
