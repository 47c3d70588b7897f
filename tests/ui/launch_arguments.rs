use cl_runtime::prelude::*;

kernel_variant! {
    struct Scale<R: Real> { group: u32 = 64 }

    unsafe extern "OpenCL" {
        safe fn scale(factor: R, values: &mut [R]) { "" }
        fn unchecked(values: &mut [R]) { "" }
    }
}

fn launch(queue: &Queue, singles: &mut Buffer<f32>, doubles: &mut Buffer<f64>) {
    let variant = Scale::<f32>::default();
    let _ = variant.scale(queue, 8, singles, 2.0);
    let _ = variant.scale(queue, 8, 2.0, doubles);
    let _ = variant.scale(queue, 8, 2.0, &*singles);
    let _ = variant.scale(queue, 8u32, 2.0, singles);
    let _ = variant.with_gruop(32);
}

fn without_unsafe(queue: &Queue, singles: &mut Buffer<f32>) {
    let _ = Scale::default().unchecked(queue, 8, singles);
}

fn main() {}
