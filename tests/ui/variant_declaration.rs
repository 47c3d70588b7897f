use cl_runtime::prelude::*;

kernel_variant! {
    #[requires(group > 0)]
    struct Blur {
        group: u32 = 64,
        #[cl(flag)]
        radius: u32 = 1,
        nan: bool = false,
        wraps: bool = false,
    }

    extern "OpenCL" {
        include!("missing.cl");

        safe fn compile(count: usize, pixels: &Buffer<f32>, #[space(constant)] out: &mut [f32], out_len: u64) { "" }

        safe fn total(values: &[f32]) -> f32 { "" }

        safe fn tested() { "#ifdef WRAPS\n#endif" }

        safe fn unquoted() { int x; }
    }
}

// The mistakes above raise no more errors here.
fn main() {
    let _ = Blur::default().with_group(32);
}
