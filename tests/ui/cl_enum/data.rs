use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
enum Shape {
    Circle(f32),
}

fn main() {}
