//! Programs put together at run time.

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Kernel, Layout, Options, Param, Result};

use crate::samples::{assert_released, gpu};

#[test]
fn a_source_with_every_part() -> Result<()> {
    let term =
        Layout::structure("Term").field("power", Layout::of::<u8>()).field("at", Layout::of::<Float3>());
    let polynomial = Layout::structure("Polynomial").field("terms", term.finish()?.array(3)).finish()?;
    let spare = Layout::structure("Spare").field("value", Layout::of::<f64>()).finish()?;
    let mut camera = Options::new("camera");
    camera.define("ZOOM", 1.5f32)?;
    camera.define("SAMPLES", 4)?;

    let generated = Kernel::new("apply", Fragment::new("<body>", "xs[0] = shape(xs[0]);"))
        .work_group([4, 4])
        .param(Param::value("p", polynomial.clone()))
        .param(Param::slice("table", polynomial.clone()).space(Space::Constant))
        .param(Param::slice_mut("xs", Layout::of::<f32>()).restrict())
        .param(Param::local("tile", Layout::of::<Int2>()))
        .param(Param::image("from", 3))
        .param(Param::image_mut("to", 2))
        .param(Param::sampler("sampler"))
        .param(Param::indirect("reach"));
    let existing =
        Kernel::existing("old").param(Param::slice("xs", Layout::of::<f32>()).c_type("__global real*"));
    let source = Source::new("curve")
        .define("SAMPLES", 4)
        .define("TEXT", "x + 1")
        .define("OWNED", String::from("\"quoted\""))
        .define("ABSENT", None::<u32>)
        .define("TABLE", Space::Constant)
        .options(&camera)
        .flags("-cl-mad-enable")
        .uses(spare)
        .alias("P", polynomial)
        .real::<f32>("R")
        .integer::<u16>("I")
        .extern_alias("real", Layout::of::<f32>())
        .fragment(Fragment::new("<formula>", "typedef float real;\nfloat shape(float x) { return TEXT; }"))
        .fragment(cl_source!("__kernel void old(__global real* xs) {}"))
        .kernel(generated)
        .kernel(existing);
    assert_released("runtime-whole", source.render(&gpu()));
    Ok(())
}

#[test]
fn an_empty_source() {
    assert_released("runtime-empty", Source::new("empty").render(&gpu()));
}
