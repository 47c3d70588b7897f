use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Cell {
    mass: f32,
}

impl Cell {
    fn weight(&self) -> f32 {
        self.mass
    }
}

#[kernel]
fn work(cells: &[Cell], out: &mut [f32]) {
    out[0] = cells[0].weight().sqrt();
}

fn main() {}
