//! Code and paths that are constant, but no literals.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{device, fails_with, queue};

const HELPERS: &str = "#include <found.h>\nint from_const(void) { return IN_FOLDER; }";

mod library {
    pub const HELPERS: &str = "int from_library(void) { return 4; }";
}

macro_rules! returning {
    ($value:literal) => {
        concat!("int from_macro(void) { return ", stringify!($value), "; }")
    };
}

kernel_variant! {
    struct Computed;

    unsafe extern "OpenCL" {
        include_dir!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/device/kernels/computed/folder"));
        source!(include_str!("kernels/computed/whole.cl"));
        source!(concat!(
            "#include \"kernels/computed/factor.h\"\n#define ORDER ", 2, '\n',
            include_str!("kernels/computed/part.cl"),
        ));
        source!(HELPERS);
        source!(library::HELPERS);
        source!(returning!(5));

        safe fn gather(out: &mut [i32]) {
            r#"
            const int found[] = { from_file(), from_parts(), from_const(), from_library(), from_macro() };
            for (int i = 0; i < 5 && i < out_len; i++) out[i] = found[i];
            "#
        }
    }
}

#[test]
fn every_constant_string_serves_and_brings_its_headers() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(5)?;
    Computed::default().gather(&queue, 1, &mut out)?;
    assert_eq!(queue.download(&out)?, [1, 20, 3, 4, 5]);
    Ok(())
}

#[test]
fn an_error_names_the_text_and_the_line_within_it() {
    const BROKEN: &str = "int fine(void);\nint broken(void) { return missing; }";
    let compile = |fragment| device().compile(&Source::new("broken").fragment(fragment));
    let (line, outcome) = (line!(), compile(cl_source!(BROKEN)));
    fails_with(outcome, &[&format!("computed_source.rs <text at line {line}>:2"), "return missing;"]);
    fails_with(compile(cl_source!(include_str!("kernels/computed/part.cl"))), &["part.cl:1", "ORDER"]);
    fails_with(compile(cl_include!(concat!("kernels/computed/", "part.cl"))), &["part.cl:1", "ORDER"]);
}
