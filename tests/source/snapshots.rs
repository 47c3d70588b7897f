//! The exact OpenCL C. A change to it misses every user's cache once.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Options, Result};

use crate::support::{fails_with, logs_of};

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
enum Finish {
    Matte,
    HighGloss = 4,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Tint<R: Real>(Vector<R, 3>);

#[derive(ClStruct, Clone, Copy)]
#[repr(C, packed)]
struct Surface<R: Real, const N: usize> {
    finish: Tag<Finish>,
    tints: [[Tint<R>; N]; 2],
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C, align(64))]
struct Lamp<R: Real> {
    tint: Tint<R>,
    #[cl(name = "is_global")]
    global: ClBool,
    bits: Bits,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
union Bits {
    whole: u64,
    halves: Half4,
}

assert_cl_layout!(Tint<f64>, size = 32, align = 32, { 0: 0 });
assert_cl_layout!(Surface<f32, 3>, size = 100, align = 1, { finish: 0, tints: 4 });
assert_cl_layout!(Lamp<f32>, size = 64, align = 64, { tint: 0, global: 16, bits: 24 });
assert_cl_layout!(Half3, size = 8, align = 8);
assert_cl_layout!(Double16, size = 128, align = 128);

kernel_variant! {
    #[when(device.vendor == Vendor::Nvidia, define(WARP = 32))]
    pub struct Render<R: Real> {
        table: Space = Space::Auto,
        group: u32 = 64,
        exposure: R = 1.0,
        finish: Finish = Finish::HighGloss,
    }

    unsafe extern "OpenCL" {
        source!("R twice(R x) { return 2 * x; }");

        #[work_group(group)]
        fn render(
            #[space(table)] surfaces: &[Surface<R, 1>], lamp: Lamp<R>, tile: Local<R>,
            #[cl(restrict)] out: &mut [R]
        ) {
            "out[0] = twice(lamp.tint._0.x) * EXPOSURE;"
        }

        fn existing(count: u32, values: &mut [R]);
    }
}

#[test]
fn a_whole_program() -> Result<()> {
    insta::assert_snapshot!(Render::<f32>::default().source(&DeviceInfo::default())?);
    Ok(())
}

#[test]
fn a_shared_struct_is_written_once_and_first() -> Result<()> {
    let source = Render::<f64>::default().source(&DeviceInfo::default())?;
    let end_of =
        |name: &str| source.match_indices(&format!("}} {name};")).map(|(at, _)| at).collect::<Vec<_>>();
    let [inner, first, second] = ["Tint_double", "Surface_double_1", "Lamp_double"].map(end_of);
    assert!(inner.len() == 1 && first.len() == 1 && second.len() == 1 && inner < first && inner < second);
    Ok(())
}

#[test]
fn vendor_logic_is_tested_on_a_made_up_device() -> Result<()> {
    let (variant, mut device) = (Render::<f32>::default(), DeviceInfo::default());
    assert_eq!(variant.options(&device)?.get("WARP"), None);
    device.vendor = Vendor::Nvidia;
    assert_eq!(variant.options(&device)?.get("WARP"), Some("32"));
    assert!(variant.source(&device)?.contains("#define DEVICE_IS_NVIDIA 1"));
    Ok(())
}

#[test]
fn without_doubles_only_f64_is_refused() -> Result<()> {
    let mut device = DeviceInfo::default();
    device.fp64 = false;
    let single = Render::<f32>::default().source(&device)?;
    assert!(!single.contains("double") && !single.contains("fp64"));
    let error = fails_with(Render::<f64>::default().source(&device), &["Render<f64>", "cl_khr_fp64"]);
    assert!(matches!(error, Error::Unsupported { .. }));
    Ok(())
}

#[test]
fn a_group_is_checked_along_each_dimension() {
    let mut device = DeviceInfo::default();
    device.max_work_item_sizes = [32; 3];
    fails_with(
        Render::<f32>::default().source(&device),
        &["dimension 0", "needs 64", "max_work_item_sizes", "is 32"],
    );
}

#[test]
fn equal_options_merge_in_any_order_and_different_ones_name_both() -> Result<()> {
    let [mut camera, mut filter] = ["camera", "filter"].map(Options::new);
    [("A", 1), ("B", 2)].into_iter().try_for_each(|(name, value)| camera.define(name, value))?;
    [("C", 3), ("B", 2)].into_iter().try_for_each(|(name, value)| filter.define(name, value))?;
    let render =
        |first, second| Source::new("p").options(first).options(second).render(&DeviceInfo::default());
    assert_eq!(render(&camera, &filter)?, render(&filter, &camera)?);
    let mut rival = filter.clone();
    rival.define("A", 5)?;
    fails_with(render(&camera, &rival), &["`A`", "camera sets it to `1`", "filter sets it to `5`"]);
    Ok(())
}

kernel_variant! {
    struct Packed<R: Real>;

    unsafe extern "OpenCL" {
        fn touch(surfaces: &[Surface<R, 1>]) { "" }
    }
}

#[test]
fn misaligned_doubles_turn_off_nvidias_optimiser_and_say_so() {
    fn log<R: Real>(vendor: Vendor) -> String {
        let mut device = DeviceInfo::default();
        device.vendor = vendor;
        logs_of(|| drop(Packed::<R>::default().source(&device).unwrap()))
    }
    assert!(log::<f64>(Vendor::Nvidia).contains("in `Surface_double_1`, use an array"));
    assert_eq!([log::<f32>(Vendor::Nvidia), log::<f64>(Vendor::Amd)], ["", ""]);
}
