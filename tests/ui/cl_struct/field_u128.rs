use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Particle {
    x: u128,
}

fn main() {}
