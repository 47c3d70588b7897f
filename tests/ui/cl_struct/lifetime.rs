use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Particle<'a> {
    x: std::marker::PhantomData<&'a f32>,
}

fn main() {}
