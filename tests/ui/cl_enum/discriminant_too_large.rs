use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
enum Shape {
    Point = 1 << 40,
}

fn main() {}
