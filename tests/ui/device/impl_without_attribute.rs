use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        radius: usize = 1,
    }
}

impl Blur {
    #[kernel]
    fn blur(&self, out: &mut [f32]) {
        out[self.radius] = 0.0;
    }
}

fn main() {}
