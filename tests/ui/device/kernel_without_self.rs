use cl_runtime::prelude::*;

kernel_variant! {
    struct Blur {
        radius: usize = 1,
    }
}

#[device]
impl Blur {
    #[kernel]
    fn blur(out: &mut [f32]) {
        out[0] = 0.0;
    }
}

fn main() {}
