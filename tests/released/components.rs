//! Structs that bring their own code: plain, generic, and one inside another.

use cl_runtime::prelude::*;

use crate::samples::{assert_released, gpu};

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Offset {
    amount: f32,
}

// SAFETY: `apply` touches no memory.
unsafe impl Component for Offset {
    fn contribute(source: Source, device: &DeviceInfo) -> Source {
        source.define("OFFSET_ON_GPU", device.is_gpu()).fragment(cl_include!("kernels/offset.cl"))
    }
}

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Gain<R: Real> {
    factor: R,
}

// SAFETY: `apply` touches no memory.
unsafe impl<R: Real> Component for Gain<R> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source
            .real::<R>("R")
            .fragment(cl_source!("R SELF(apply)(Self gain, R x) { return gain.factor * x; }"))
    }
}

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Twice<A: Component> {
    inner: A,
}

// SAFETY: `apply` only calls that of another component.
unsafe impl<A: Component> Component for Twice<A> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        let code = cl_source!(
            "float SELF(apply)(Self t, float x) { return A_apply(t.inner, A_apply(t.inner, x)); }"
        );
        source.alias("A", A::layout()).fragment(code)
    }
}

kernel_variant! {
    struct Chain<First: Component, Second: Component>;

    unsafe extern "OpenCL" {
        fn run(first: First, second: Second, xs: &mut [f32]) {
            "xs[0] = Second_apply(second, First_apply(first, xs[0]));"
        }
    }
}

#[test]
fn components() {
    assert_released("components-repeated", Chain::<Offset, Offset>::default().source(&gpu()));
    assert_released("components-generic", Chain::<Gain<f32>, Gain<f64>>::default().source(&gpu()));
    assert_released("components-nested", Chain::<Twice<Gain<f32>>, Twice<Offset>>::default().source(&gpu()));
}
