use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Ray {
    origin: Float3,
    length: f32,
}

assert_cl_layout!(Ray, size = 16, align = 16, { length: 12 });

fn main() {}
