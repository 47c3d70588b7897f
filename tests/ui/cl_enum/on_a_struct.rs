use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
struct Shape;

fn main() {}
