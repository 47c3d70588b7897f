//! Code that gives a macro of the Rust side another value.

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Layout, Result};

use crate::support::fails_with;

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
enum Mode {
    Fast = 3,
}

fn program(code: &str) -> Source {
    Source::new("Blur")
        .define("THREADS", 64)
        .define("SCALE", 0.5f32)
        .define("TABLE", Space::Global)
        .define("STAGED", None::<u32>)
        .uses(Layout::of::<Tag<Mode>>())
        .fragment(Fragment::new("code.cl", format!("\n{code}\n")))
}

fn render(source: Source) -> Result<String> {
    source.render(&DeviceInfo::default())
}

#[test]
fn another_value_is_an_error_that_names_both_places() {
    for (code, claim) in [
        ("#define THREADS 128", "Blur sets the option `THREADS` to `64`"),
        ("  #  define /* a comment */ THREADS \\\n 128", "`THREADS` to `64`"),
        ("#define THREADS(x) 64", "`THREADS` to `64`"),
        ("#define SCALE 0.25f", "`SCALE`"),
        ("#define TABLE __constant", "`TABLE` to `__global`"),
        ("#define STAGED", "Blur leaves the option `STAGED` undefined"),
        ("#define MODE_FAST 1", "Mode::Fast` sets `MODE_FAST` to `3`"),
    ] {
        fails_with(render(program(code)), &[claim, "code.cl:2", "#undef"]);
    }
    fails_with(render(program("#if THREADS > 1\n#define THREADS 1\n#endif")), &["code.cl:3"]);
    fails_with(render(program("").flags("-D THREADS=128")), &["`THREADS` to `64`", "`128`", "flag"]);
}

#[test]
fn a_default_an_undef_or_the_same_value_is_no_conflict() -> Result<()> {
    for code in [
        "#ifndef THREADS\n#define THREADS 128\n#endif",
        "#ifndef STAGED\n#define STAGED 0\n#endif",
        "#undef THREADS\n#define THREADS 128",
        "#if THREADS < 1\n#define THREADS 1\n#endif",
        "#define THREADS (0x40u)",
        "#define HALF 32\n#define THREADS (2 * HALF)",
        "#define SCALE 0.5f",
        "#define TABLE global",
        "// #define THREADS 128",
    ] {
        assert!(render(program(code))?.contains(code));
    }
    render(program("").flags("-DTHREADS=64")).map(drop)
}
