use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
#[cl(extern = "C")]
struct Particle {
    x: f32,
}

fn main() {}
