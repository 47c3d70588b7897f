//! Types that bring their own code.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{device, fails_with, queue};

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Gain<R: Real> {
    factor: R,
}

// SAFETY: the code touches no memory.
unsafe impl<R: Real> Component for Gain<R> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        let code = cl_source!("float SELF(apply)(Self gain, float x) { return (R)x * gain.factor + BIAS; }");
        source.real::<R>("R").define("BIAS", 1).fragment(code)
    }
}

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Chain<A: Component, B: Component> {
    first: A,
    second: B,
}

// SAFETY: the code touches no memory.
unsafe impl<A: Component, B: Component> Component for Chain<A, B> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        let code = cl_source!(
            "float SELF(apply)(Self chain, float x) { return B_apply(chain.second, A_apply(chain.first, x)); \
             }"
        );
        source.alias("A", A::layout()).alias("B", B::layout()).define("BIAS", 1).fragment(code)
    }
}

kernel_variant! {
    struct Pipeline<A: Component, B: Component> { bias: i32 = 1 }

    unsafe extern "OpenCL" {
        safe fn run(a: A, b: B, out: &mut [f32]) {
            "if (out_len > 1) { out[0] = A_apply(a, 1); out[1] = B_apply(b, 1); }"
        }
    }
}

#[test]
fn a_component_serves_under_several_names_and_inside_others() -> Result<()> {
    let (queue, gain) = (queue(), |factor: f32| Gain { factor });
    let mut out = queue.zeros(2)?;
    Pipeline::default().run(&queue, 1, gain(2.0), gain(3.0), &mut out)?;
    assert_eq!(queue.download(&out)?, [3.0, 4.0]);
    let inner = Chain { first: gain(2.0), second: gain(3.0) };
    Pipeline::default().run(&queue, 1, inner, Chain { first: gain(4.0), second: inner }, &mut out)?;
    assert_eq!(queue.download(&out)?, [10.0, 34.0]);
    Ok(())
}

#[test]
fn a_conflict_names_both_contributors() {
    let variant = Pipeline::<Gain<f32>, Gain<f32>>::default().with_bias(2);
    fails_with(variant.compile(device()), &["`BIAS`", "Pipeline sets it to `2`", "Gain<f32> sets it to `1`"]);
}
