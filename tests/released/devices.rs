//! The same declarations on made-up devices of every vendor. A cure for one driver must not reach the others.

use cl_runtime::prelude::*;

use crate::samples::{assert_released, gpu};
use crate::types::Packing;

kernel_variant! {
    #[when(device.vendor == Vendor::Nvidia, define(WARP = 32))]
    struct Scale { group: usize = 64 }

    unsafe extern "OpenCL" {
        source!("__kernel void step(__global float* values) {}");

        #[work_group(group)]
        safe fn scale(factor: f32, halves: &[Half2], values: &mut [f32]) {
            "size_t i = get_global_id(0); if (i < values_len) values[i] *= factor;"
        }

        safe fn any_group(tile: Local<f32>) { "barrier(CLK_LOCAL_MEM_FENCE);" }

        fn step(values: &mut [f32]);
    }
}

fn made_up(vendor: Vendor, kind: DeviceKind, platform: &str) -> DeviceInfo {
    let mut device = gpu();
    (device.vendor, device.kind, device.platform) = (vendor, kind, platform.to_owned());
    device
}

#[test]
fn the_drivers_that_the_release_ran_on() {
    let mut intel = made_up(Vendor::Intel, DeviceKind::Cpu, "Intel(R) OpenCL");
    intel.fp16 = true;
    for (name, device) in [
        ("nvidia", made_up(Vendor::Nvidia, DeviceKind::Gpu, "NVIDIA CUDA")),
        ("pocl", made_up(Vendor::Pocl, DeviceKind::Cpu, "Portable Computing Language")),
        ("intel", intel),
        ("oclgrind", made_up(Vendor::Oclgrind, DeviceKind::Cpu, "Oclgrind")),
    ] {
        assert_released(&format!("device-{name}"), Scale::default().source(&device));
        assert_released(&format!("device-{name}-packed"), Packing::default().source(&device));
    }
}

#[test]
fn other_drivers() {
    let mut rusticl = made_up(Vendor::Other, DeviceKind::Cpu, "rusticl");
    rusticl.fp64 = false;
    for (name, device) in [
        ("amd", made_up(Vendor::Amd, DeviceKind::Gpu, "AMD Accelerated Parallel Processing")),
        ("apple", made_up(Vendor::Apple, DeviceKind::Gpu, "Apple")),
        ("arm", made_up(Vendor::Arm, DeviceKind::Gpu, "ARM Platform")),
        ("qualcomm", made_up(Vendor::Qualcomm, DeviceKind::Other, "QUALCOMM Snapdragon(TM)")),
        ("rusticl", rusticl),
    ] {
        assert_released(&format!("device-{name}"), Scale::default().source(&device));
    }
}
