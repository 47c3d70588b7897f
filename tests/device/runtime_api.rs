//! Programs assembled at run time.

use cl_runtime::prelude::*;
use cl_runtime::{Arg, Bundle, Kernel, Layout, Param, Records, Result};

use crate::support::{device, fails_with, queue};

fn mixer(weights: usize) -> Result<(Source, Layout)> {
    let layout = Layout::structure("Mix")
        .field("flag", Layout::of::<u8>())
        .field("weights", Layout::of::<f32>().array(weights))
        .field("tint", Layout::of::<Float3>())
        .finish()?;
    let body = cl_source!(
        "for (size_t i = 0; i < mixes_len; i++) mixes[i].tint.y = scale * mixes[i].weights[WEIGHTS - 1] + \
         base.flag;"
    );
    let kernel = Kernel::new("blend", body)
        .param(Param::value("scale", Layout::of::<f32>()))
        .param(Param::value("base", layout.clone()))
        .param(Param::slice_mut("mixes", layout.clone()));
    Ok((Source::new("mixer").define("WEIGHTS", weights).kernel(kernel), layout))
}

#[test]
fn a_struct_sized_at_run_time_crosses_and_its_program_is_cached() -> Result<()> {
    let (device, (source, layout)) = (device().separate(), mixer(5)?);
    let (queue, mut base, mut mixes) =
        (device.queue()?, Records::zeroed(&layout, 1)?, Records::zeroed(&layout, 2)?);
    base.set(0, "flag", 1u8)?;
    mixes.set(1, "weights[4]", 3.0f32)?;
    let mut bytes = queue.upload(mixes.as_bytes())?;
    let args = [Arg::value(&2.0f32), Arg::record(&base), Arg::records_mut(&mut bytes, &layout)];
    // SAFETY: the kernel stays within `mixes_len`.
    unsafe { device.compile(&source)?.launch(&queue, "blend", 1, &args) }?;
    let mixes = Records::from_bytes(&layout, queue.download(&bytes)?)?;
    assert_eq!(mixes.get::<Float3>(1, "tint")?, vec3(0.0, 7.0, 0.0));
    device.compile(&mixer(5)?.0)?;
    assert_eq!(device.cache_stats().compiles, 1);

    fails_with(mixes.get::<f32>(0, "wieghts[0]"), &["did you mean `weights`"]);
    fails_with(mixes.get::<f32>(0, "weights[5]"), &["no part `5`"]);
    fails_with(mixes.get::<f64>(0, "weights[0]"), &["`float`, not a `double`"]);
    for path in ["weights]1[2", "weights[1", "weights[]", "tint..", "weights[1]x"] {
        fails_with(mixes.get::<f32>(0, path), &["a path is written as"]);
    }
    Ok(())
}

#[test]
fn arguments_are_checked_by_count_kind_and_type() -> Result<()> {
    let (queue, (source, layout), (_, other)) = (queue(), mixer(5)?, mixer(6)?);
    let (program, base) = (device().compile(&source)?, Records::zeroed(&layout, 1)?);
    let (mut bytes, two) = (queue.zeros::<u8>(layout.size() * 2)?, Records::zeroed(&layout, 2)?);
    // SAFETY: the kernel stays within `mixes_len`.
    let launch = |name, args: &[Arg]| unsafe { program.launch(&queue, name, 1, args) };
    let (scale, base) = (|| Arg::value(&1.0f32), || Arg::record(&base));
    fails_with(launch("blnd", &[]), &["did you mean `blend`"]);
    fails_with(launch("blend", &[scale()]), &["3 arguments (scale, base, mixes)", "given 1"]);
    fails_with(
        launch("blend", &[scale(), base(), Arg::value(&0u64)]),
        &["`mixes`", "slice_mut(Mix)", "value(ulong)"],
    );
    fails_with(
        launch("blend", &[scale(), base(), Arg::records(&bytes, &layout)]),
        &["`mixes`", "`slice(Mix)`"],
    );
    fails_with(launch("blend", &[scale(), base(), Arg::records_mut(&mut bytes, &other)]), &["`mixes`"]);
    let (wide, mut ragged) = (Arg::value(&1.0f64), bytes.slice_mut(1..)?);
    fails_with(
        launch("blend", &[wide, base(), Arg::records_mut(&mut ragged, &layout)]),
        &["`scale`", "double"],
    );
    fails_with(
        launch("blend", &[scale(), base(), Arg::records_mut(&mut ragged, &layout)]),
        &["whole elements"],
    );
    fails_with(
        launch("blend", &[scale(), Arg::record(&two), Arg::records_mut(&mut bytes, &layout)]),
        &["one record"],
    );
    Ok(())
}

#[test]
fn a_program_goes_in_a_bundle_and_takes_records_in_local_memory() -> Result<()> {
    let layout = Layout::structure("Pair").field("parts", Layout::of::<u32>().array(2)).finish()?;
    let body = cl_source!("room[2].parts[1] = 7; out[0] = room[2].parts[1] * room_len;");
    let kernel = Kernel::new("fill", body)
        .param(Param::local("room", layout.clone()))
        .param(Param::slice_mut("out", Layout::of::<u32>()));
    let (source, mut bundle) = (Source::new("roomy").kernel(kernel), Bundle::new());
    bundle.add_program(&device().compile(&source)?)?;

    let fresh = device().separate();
    // SAFETY: this test made the bundle.
    assert_eq!(unsafe { fresh.load_bundle(&bundle) }, 1);
    let queue = fresh.queue()?;
    let mut out = queue.zeros::<u32>(1)?;
    let args = [Arg::local_records(3, &layout), Arg::slice_mut(&mut out)];
    // SAFETY: the kernel stays within three records and one number.
    unsafe { fresh.compile(&source)?.launch(&queue, "fill", 1, &args) }?;
    assert_eq!((queue.download(&out)?, fresh.cache_stats().compiles), (vec![21], 0));
    Ok(())
}
