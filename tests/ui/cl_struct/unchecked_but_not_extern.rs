use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Particle {
    #[cl(unchecked)]
    x: f32,
}

fn main() {}
