use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
enum Shape {
    Point,
}

fn main() {}
