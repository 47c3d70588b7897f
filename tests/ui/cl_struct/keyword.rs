use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Particle {
    local: f32,
}

fn main() {}
