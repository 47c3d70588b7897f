use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
enum Shape<const N: usize> {
    Point,
}

fn main() {}
