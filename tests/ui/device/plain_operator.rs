use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Cell {
    mass: f32,
}

impl std::ops::Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { mass: self.mass + other.mass }
    }
}

#[kernel]
fn work(cells: &mut [Cell]) {
    cells[0] = cells[1] + cells[2];
}

fn main() {}
