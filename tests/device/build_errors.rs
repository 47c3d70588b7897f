//! Build failures point at the user's own line.

use cl_runtime::prelude::*;
use cl_runtime::{BuildError, Error, Fragment, Kernel, Layout, Param, Program, Result, Severity};

use crate::support::{device, fails_with, has, logs_of, offers};

const START: u32 = line!();
kernel_variant! {
    struct Typos { case: u32 = 0, salt: Option<u64> }

    unsafe extern "OpenCL" {
        safe fn body(out: &mut [u32]) {
            r#"
            #if CASE == 0
            out[0] = undeclared;
            #elif CASE == 1
            #if OPTOIN
            #endif
            #elif CASE == 2
            #warning "mind the gap"
            #endif
            "#
        }
    }
}

kernel_variant! {
    struct Included;

    unsafe extern "OpenCL" {
        include!("kernels/broken.cl");
    }
}

/// The error, and the file name, line and text of its first message.
fn first_error(outcome: Result<()>) -> (BuildError, String, u32, String) {
    let Err(Error::Build(error)) = outcome else { panic!("not a build error: {outcome:?}") };
    let first =
        error.diagnostics.iter().find(|found| found.severity == Severity::Error).expect(&error.log).clone();
    (*error, first.file.replace('\\', "/"), first.line, first.text.trim().to_owned())
}

#[test]
fn a_typo_in_a_body_gives_its_line_in_the_rust_file() {
    let (error, file, line, text) = first_error(Typos::default().compile(device()));
    assert_eq!((&*file, line, &*text), ("tests/device/build_errors.rs", START + 8, "out[0] = undeclared;"));
    assert!(error.to_string().starts_with("Typos(case=0,salt=none) does not build"), "{error}");
    assert!(error.log.contains("undeclared") && error.generated_source.contains("#define CASE 0"));
}

#[test]
fn a_typo_in_a_nested_include_gives_that_file() {
    let (_, file, line, text) = first_error(Included::default().compile(device()));
    assert_eq!((&*file, line, &*text), ("tests/device/kernels/nested/typo.h", 3, "return result + valeu;"));
}

#[test]
fn a_misspelt_option_in_a_condition_fails() {
    let (_, _, line, text) = first_error(Typos::default().with_case(1).compile(device()));
    assert_eq!((line, &*text), (START + 10, "#if OPTOIN"));
}

kernel_variant! {
    struct Habits<R: Real> { case: u32 = 0, softening: R = 0.5 }

    unsafe extern "OpenCL" {
        fn soften(out: &mut [Vector<R, 3>]) {
            r#"
            #if CASE == 0
            out[0] += softening;
            #elif CASE == 1
            #if SOFTNEING
            #endif
            #else
            out[0] = out[0] * (double)0.5;
            #endif
            "#
        }
    }
}

#[test]
fn habits_from_rust_and_c_get_the_fix() {
    let build = |case| Habits::<f32>::default().with_case(case).compile(device());
    fails_with(build(0), &["`SOFTENING`"]);
    fails_with(build(1), &["did you mean `SOFTENING`"]);
    if has("fp64") {
        fails_with(build(2), &["`R_LIT(0.5)`"]);
    }
}

#[test]
fn warnings_are_logged() {
    // Rusticl's log is empty after a build that succeeds.
    if !offers("warnings", device().info().platform != "rusticl") {
        return;
    }
    // NVIDIA gives no log for a program from its own cache.
    let variant = Typos { case: 2, salt: Some(fastrand::u64(..)) };
    let log = logs_of(|| variant.compile(&device().separate()).unwrap());
    let place = format!("build_errors.rs:{}: warning", START + 13);
    assert!(log.contains("WARN") && log.contains(&place) && log.contains("mind the gap"), "{log}");
}

#[test]
fn a_very_long_expression_builds_from_a_small_thread() {
    let code = format!("int sum(int x) {{ return x{}; }}", " + x".repeat(5000));
    let source = Source::new("long").fragment(Fragment::new("long.cl", code));
    assert!(device().compile(&source).is_ok());
}

#[test]
fn flags_that_would_hide_files_from_the_cache_are_refused() {
    fails_with(device().compile(&Source::new("flagged").flags("-I headers")), &["include_dir"]);
}

fn compile(code: &str, kernel: Kernel) -> Result<Program> {
    device().compile(&Source::new("ported").fragment(Fragment::new("code.cl", code)).kernel(kernel))
}

#[test]
fn code_for_opencl_c_2_gets_the_flag() {
    for code in [
        "__kernel void k(void) { work_group_reduce_add(1); }",
        "int counter = 0; __kernel void k(void) { counter++; }",
        "void clear(int* p) { *p = 0; } __kernel void k(void) { __local int x; clear(&x); }",
    ] {
        fails_with(compile(code, Kernel::existing("k")), &["code.cl:1", "-cl-std=CL2.0"]);
    }
}

#[test]
fn a_conflict_names_the_parameter_both_types_and_the_fix() {
    let qualifier = |index| if index == 13 { "SHARED" } else { "" };
    let params: Vec<_> =
        (0..21).map(|index| format!("{} __global int* p{index}", qualifier(index))).collect();
    let code = format!("#define SHARED volatile\n__kernel void k({}) {{}}", params.join(",\n"));
    let declared = |count| {
        let params = (0..count).map(|index| Param::slice_mut(format!("slice_{index}"), Layout::of::<i32>()));
        compile(&code, params.fold(Kernel::existing("k"), Kernel::param))
    };
    let fix = r#"#[cl(c_type = "volatile __global int*")]"#;
    let error = fails_with(declared(21), &["parameter 14, `slice_13`, is declared as `__global int *`", fix]);
    assert!(!error.to_string().contains("`slice_12`"), "{error}");
    fails_with(declared(20), &["declares 20 parameters, but the code has 21"]);
    fails_with(declared(23), &["declares 23 parameters, but the code has 21"]);
}
