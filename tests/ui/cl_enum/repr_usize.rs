use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
#[repr(usize)]
enum Shape {
    Point,
}

fn main() {}
