use cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy)]
enum Shape {}

fn main() {}
