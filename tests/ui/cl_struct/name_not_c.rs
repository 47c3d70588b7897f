use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Particle {
    #[cl(name = "x y")]
    x: f32,
}

fn main() {}
