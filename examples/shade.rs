//! The smallest whole program: one struct, one kernel, one launch.

use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Material<R: Real> {
    pub tint: Vector<R, 3>,
    pub absorption: R,
    pub flags: u32,
}

assert_cl_layout!(Material<f32>, size = 32, align = 16, { tint: 0, absorption: 16, flags: 20 });
assert_cl_layout!(Material<f64>, size = 64, align = 32);

kernel_variant! {
    /// Attenuates light through a table of materials.
    pub struct Shade<R: Real> {
        pub table: Space = Space::Auto,
        #[values(64, 128, 256)]
        pub group: u32 = 128,
        pub saturate: bool = false,
    }

    unsafe extern "OpenCL" {
        #[work_group(group)]
        pub safe fn shade(#[space(table)] materials: &[Material<R>], depth: R, out: &mut [Vector<R, 3>]) {
            r#"
            size_t i = get_global_id(0);
            if (i >= out_len || materials_len == 0) return;
            Material m = materials[i % materials_len];
            R3 light = m.tint * exp(-m.absorption * depth);
            #if SATURATE
            light = fmin(light, (R)1);
            #endif
            out[i] = light;
            "#
        }
    }
}

fn main() -> cl_runtime::Result<()> {
    let device = Device::best()?;
    let queue = device.queue()?;
    let glass = Material { tint: Float3::new(2.0, 0.5, 0.25), absorption: 0.1, flags: 0 };
    let materials = queue.upload(&[glass])?;
    let mut out = queue.zeros::<Float3>(1000)?;

    let variant = Shade::<f32>::default().with_saturate(true);
    variant.shade(&queue, 1000, &materials, 0.5, &mut out)?; // compiles now, once
    println!("{:?}", queue.download(&out)?[0]);
    Ok(())
}
