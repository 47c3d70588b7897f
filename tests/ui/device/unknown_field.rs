use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Cell {
    mass: f32,
}

#[kernel]
fn work(cells: &[Cell], out: &mut [f32]) {
    out[0] = cells[0].weight;
}

fn main() {}
