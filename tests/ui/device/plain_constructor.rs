use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Cell {
    mass: f32,
}

impl Cell {
    fn new(mass: f32) -> Self {
        Self { mass }
    }
}

#[kernel]
fn work(out: &mut [f32]) {
    out[0] = Cell::new(1.0).mass;
}

fn main() {}
