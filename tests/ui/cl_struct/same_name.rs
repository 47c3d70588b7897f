use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Particle {
    x: f32,
    #[cl(name = "x")]
    y: f32,
}

fn main() {}
