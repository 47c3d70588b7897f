use cl_runtime::prelude::*;

trait Weight {
    fn weight(&self) -> f32;
}

#[device]
impl Weight for f32 {
    fn weight(&self) -> f32 {
        *self
    }
}

fn main() {}
