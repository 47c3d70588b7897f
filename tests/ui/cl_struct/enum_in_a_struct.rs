use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
enum Kind {
    Photon,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Particle {
    kind: Kind,
}

fn main() {}
