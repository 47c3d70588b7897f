//! Every kind of option, and every attribute, as the kernel sees it.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Fragment, Kernel, Layout, Param, Result};

use crate::support::{device, fails_with, has, queue};

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
enum Mode {
    Plain,
    Fancy = -5,
}

kernel_variant! {
    #[require(tile * tile <= device.max_work_group_size, !(tile.is_multiple_of(7) && clamp))]
    #[define(PRECISION = R::BITS, SIDE = tile + 2)]
    #[when(device.is_cpu(), define(WIDE = 32), flags("-DFROM_FLAGS=9"))]
    #[when(!device.is_cpu(), define(WIDE = 1), flags("-DFROM_FLAGS=8"))]
    #[flags("-cl-mad-enable")]
    struct Kinds<R: Real> {
        tile: u32 = 4,
        offset: i64 = i64::MIN,
        cutoff: R = 0.1,
        clamp: bool = true,
        mode: Mode = Mode::Fancy,
        table: Space = Space::Auto,
        seed: Option<u32> = None,
        #[cl(flag, name = "Legacy")]
        legacy: bool = false,
    }

    unsafe extern "OpenCL" {
        safe fn report(#[space(table)] table: &[i64], out: &mut [i64], real: &mut [R]) {
            r#"
            if (out_len < 12 || real_len < 1 || table_len < 1) return;
            #define JOIN(a, b) a##b
            #define VECTOR(width) JOIN(int, width)
            out[0] = vec_step(VECTOR(TILE));
            out[1] = OFFSET;
            out[2] = CLAMP;
            #if MODE == MODE_FANCY
            out[3] = MODE;
            #endif
            TABLE const long* first = table;
            out[4] = *first + TABLE_IS_CONSTANT;
            #ifdef SEED
            out[5] = SEED;
            #endif
            #ifdef Legacy
            out[6] = 1;
            #endif
            out[7] = PRECISION;
            out[8] = SIDE;
            out[9] = WIDE + FROM_FLAGS;
            out[10] = DEVICE_IS_CPU + 2 * DEVICE_IS_GPU;
            out[11] = DEVICE_IS_POCL + 2 * DEVICE_IS_NVIDIA;
            real[0] = CUTOFF;
            "#
        }
    }
}

fn report(variant: &Kinds<f32>) -> Result<(Vec<i64>, f32)> {
    let queue = queue();
    let (mut out, mut real) = (queue.zeros(12)?, queue.zeros(1)?);
    variant.report(&queue, 1, &queue.upload(&[10])?, &mut out, &mut real)?;
    Ok((queue.download(&out)?, queue.download(&real)?[0]))
}

#[test]
fn every_option_reaches_the_kernel() -> Result<()> {
    let info = device().info();
    let (tweak, kind) = if info.is_cpu() { (41, 1) } else { (9, 2 * i64::from(info.is_gpu())) };
    let vendor = i64::from(info.vendor == Vendor::Pocl) + 2 * i64::from(info.vendor == Vendor::Nvidia);
    assert_eq!(
        report(&Kinds::default())?,
        (vec![4, i64::MIN, 1, -5, 11, 0, 0, 32, 6, tweak, kind, vendor], 0.1)
    );
    let other = "tile=8,offset=-3,cutoff=-1e-30,clamp=false,mode=plain,table=global,seed=77,legacy=true";
    assert_eq!(report(&other.parse()?)?, (vec![8, -3, 0, 0, 10, 77, 1, 32, 10, tweak, kind, vendor], -1e-30));
    Ok(())
}

#[test]
fn a_requirement_guards_every_path_to_a_compile() {
    // 65,536 squared wraps to 0 in the option's own type.
    let variant = Kinds::<f32>::default().with_tile(1 << 16);
    let quoted = ["tile * tile <= device.max_work_group_size", "4294967296", "tile=65536"];
    variant.prefetch(device());
    assert!(matches!(fails_with(report(&variant), &quoted), Error::Requirement { .. }));
    fails_with(variant.compile(device()), &quoted);
    fails_with(
        variant.clone().with_tile(7).compile(device()),
        &["#[require(!(tile.is_multiple_of(7) && clamp))]"],
    );
    fails_with(variant.source(device().info()), &quoted);
    fails_with(cl_runtime::Bundle::new().add(device(), &variant), &quoted);
}

/// Defines each value, and has the kernel store it.
fn through_defines<T: ClType + cl_runtime::DefineValue>(values: &[T]) -> Result<Vec<T>> {
    let (queue, mut source, mut body) = (queue(), Source::new("literals"), String::new());
    for (index, value) in values.iter().enumerate() {
        source = source.define(&format!("V{index}"), *value);
        body += &format!("out[{index}] = V{index};\n");
    }
    let kernel =
        Kernel::new("store", Fragment::new("<body>", body)).param(Param::slice_mut("out", Layout::of::<T>()));
    let (program, mut out) = (device().compile(&source.kernel(kernel))?, queue.zeros(values.len())?);
    // SAFETY: the kernel stores one element for each value.
    unsafe { program.launch(&queue, "store", 1, &[cl_runtime::Arg::slice_mut(&mut out)]) }?;
    queue.download(&out)
}

#[test]
fn literals_keep_their_bits() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    macro_rules! assert_floats {
        ($float:ident, $bits:expr) => {
            let edges =
                [0.0, -0.0, 1.0, $float::MAX, $float::MIN_POSITIVE, $float::from_bits(1), $float::NAN];
            let mut values = [&edges[..], &[$float::INFINITY, $float::NEG_INFINITY]].concat();
            values.extend((0..300).map(|_| $float::from_bits($bits)).filter(|value| !value.is_nan()));
            let bits = |values: &[$float]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
            assert_eq!(bits(&through_defines(&values)?), bits(&values));
        };
    }
    assert_floats!(f32, random.u32(..));
    if has("fp64") {
        assert_floats!(f64, random.u64(..));
    }
    let signed = [i64::MIN, i64::MAX, i32::MIN.into(), -1, 1 << 31, -(1 << 32)];
    assert_eq!(through_defines(&signed)?, signed);
    assert_eq!(through_defines(&[u64::MAX, 1 << 63, 0])?, [u64::MAX, 1 << 63, 0]);
    Ok(())
}

/// A comment may hold */ and end in ??/
#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Documented {
    /// */ int stray; /* ??/
    value: i32,
}

kernel_variant! {
    /// Here too: */ ??/
    struct Spliced {
        /// */
        statements: Snippet = "",
        helpers: Snippet = "int helper(void) { return 0; }",
    }

    unsafe extern "OpenCL" {
        source!(helpers);

        /// */ ??/
        safe fn step(given: Documented, out: &mut [i32]) {
            "if (out_len < 4) return; out[0] = helper() + given.value; STATEMENTS"
        }
    }
}

#[test]
fn a_snippet_arrives_unchanged_and_comments_stay_comments() -> Result<()> {
    let statements = "{ int pair[] = {1, 2}; // two, of \"them\"\r\n out[1] = pair[1]; }\n\
        out[2] = sizeof(\"a, \\\"b\\\" // /* }\"); out[3] = '\\'';";
    // SAFETY: the text stays within the four elements that the kernel checks for.
    let [statements, helpers] = [statements, "#if 1\nint helper(void) {\n return 40; }\n#endif // \\"]
        .map(|text| unsafe { Snippet::new(text) });
    let queue = queue();
    let mut out = queue.zeros(4)?;
    Spliced { statements, helpers }.step(&queue, 1, Documented { value: 2 }, &mut out)?;
    assert_eq!(queue.download(&out)?, [42, 2, "a, \"b\" // /* }\0".len() as i32, 39]);
    Ok(())
}

kernel_variant! {
    #[flags("-D", "LEFT=1", "-D", "RIGHT=2")]
    struct Widths<#[cl(typed)] const STEP: u8> {
        #[cl(typed)]
        side: u64 = 1 << 16,
        #[cl(typed)]
        lowest: i32 = i32::MIN,
        #[cl(typed)]
        count: Option<u32> = Some(1),
        bare: u64 = 1,
    }

    unsafe extern "OpenCL" {
        safe fn report(out: &mut [u64]) {
            r#"
            const ulong seen[] = {
                SIDE * SIDE, sizeof(LOWEST), COUNT - 2, sizeof(STEP), sizeof(BARE), 10 * LEFT + RIGHT,
            };
            for (int i = 0; i < 6 && i < out_len; i++) out[i] = seen[i];
            "#
        }
    }
}

#[test]
fn typed_options_have_their_rust_types_and_a_flag_may_be_given_in_two_words() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(6)?;
    Widths::<3>::default().report(&queue, 1, &mut out)?;
    assert_eq!(queue.download(&out)?, [1 << 32, 4, u32::MAX.into(), 1, 4, 12]);
    Ok(())
}

#[test]
fn a_redefinition_that_depends_on_the_driver_counts_only_where_it_is_live() {
    let under = |condition| {
        let code = format!("{condition} __OPENCL_VERSION__\n#define THREADS 128\n#endif");
        device().compile(&Source::new("Blur").define("THREADS", 64).fragment(Fragment::new("code.cl", code)))
    };
    assert!(under("#ifndef").is_ok());
    fails_with(under("#ifdef"), &["code.cl:2", "Blur sets the option `THREADS` to `64`"]);
}
