//! Habits of OpenCL C that was written for a plain driver.

#[path = "../support/mod.rs"]
mod support;

use cl_runtime::prelude::*;
use cl_runtime::{Arg, Fragment, Kernel, Layout, Param, Result};
use support::{device, fails_with, queue};

/// The value of a C expression, after the program's code.
fn evaluate(source: Source, expression: &str) -> Result<i32> {
    let body = Fragment::new("<expression>", format!("out[0] = {expression};"));
    let kernel = Kernel::new("evaluate", body).param(Param::slice_mut("out", Layout::of::<i32>()));
    let (program, queue) = (device().compile(&source.kernel(kernel))?, queue());
    let mut out = queue.zeros(1)?;
    // SAFETY: the one work item writes the one element.
    unsafe { program.launch(&queue, "evaluate", 1, &[Arg::slice_mut(&mut out)]) }?;
    Ok(queue.download(&out)?[0])
}

fn in_tests(folder: &str) -> String {
    format!("{}/tests/foreign/{folder}", env!("CARGO_MANIFEST_DIR"))
}

fn code(text: &str) -> Source {
    Source::new("foreign").fragment(Fragment::new("code.cl", text))
}

#[test]
fn a_computed_include_sees_the_defines_among_the_flags() -> Result<()> {
    let source = |flags| {
        code("#define QUOTE(x) #x\n#define PATH(x) QUOTE(x)\n#include PATH(FOLDER/NAME.h)")
            .include_dir(in_tests(""))
            .flags(flags)
    };
    assert_eq!(evaluate(source("-D FOLDER=library -DNAME=scale"), "BASE_SCALE")?, 6);
    assert_eq!(evaluate(source("-DFOLDER=probed -w -D NAME=site"), "SITE")?, 40);
    fails_with(evaluate(source("-D FOLDER=library -D NAME"), "0"), &["code.cl:3", "`library/1.h`"]);
    Ok(())
}

#[test]
fn has_include_looks_where_include_does() -> Result<()> {
    let on_disk = Fragment::file(in_tests("probed/main.cl"));
    for fragment in [on_disk, cl_include!("probed/main.cl")] {
        assert_eq!(evaluate(Source::new("probe").fragment(fragment), "SITE + FOUND")?, 43);
    }
    Ok(())
}

#[test]
fn include_next_goes_on_to_the_later_folders() -> Result<()> {
    let source = code("#include <scale.h>").include_dir(in_tests("project"));
    assert_eq!(evaluate(source.clone().include_dir(in_tests("library")), "SCALE")?, 7);
    fails_with(evaluate(source, "SCALE"), &["scale.h:1", "cannot find `scale.h`"]);
    Ok(())
}

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[cl(extern, name = "struct sample")]
#[repr(C)]
struct Sample {
    step: i8,
    history: [i8; 2],
}

kernel_variant! {
    struct Habits;

    unsafe extern "OpenCL" {
        source!(
            r#"
            typedef signed char s8;
            struct sample { s8 step; s8 history[2]; };
            kernel void advance(const constant int *by, const global void *unused, global struct sample *at) {
                at->history[1] = at->step + *by;
            }
            // A lower-case macro, left defined for whatever comes next.
            #define value (values[0])
            "#
        );

        fn advance(
            #[space(constant)] #[cl(c_type = "const constant int*")] by: &[i32],
            #[cl(c_type = "const global void*")] unused: &[u8],
            at: &mut [Sample],
        );

        safe fn count(values: &mut [u32]) { "if (values_len > 0) value = values_len;" }
    }
}

#[test]
fn tags_signed_chars_and_leftover_macros_do_no_harm() -> Result<()> {
    let (queue, habits) = (queue(), Habits::default());
    let mut samples = queue.upload(&[Sample { step: -3, history: [0; 2] }])?;
    // SAFETY: one work item, with one element in each slice that it reads.
    unsafe { habits.advance(&queue, 1, &queue.upload(&[1])?, &queue.zeros(0)?, &mut samples) }?;
    assert_eq!(queue.download(&samples)?, [Sample { step: -3, history: [0, -2] }]);

    let mut values = queue.zeros(5)?;
    habits.count(&queue, 1, &mut values.slice_mut(2..)?)?;
    assert_eq!(queue.download(&values)?, [0, 0, 3, 0, 0]);
    Ok(())
}
