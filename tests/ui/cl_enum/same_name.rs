use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
enum Shape {
    Point,
    #[cl(name = "SHAPE_POINT")]
    Dot,
}

fn main() {}
