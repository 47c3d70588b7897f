//! Each way to include a file, both embedded by the macro and read from disk.

use cl_runtime::Fragment;
use cl_runtime::prelude::*;

use crate::samples::{assert_released, gpu, path};

kernel_variant! {
    struct Guarded;

    unsafe extern "OpenCL" {
        source!("#define BEFORE 1");
        include!("kernels/guarded.cl");
        source!(r#"#include "kernels/parts/once.h""#);

        fn body(out: &mut [i32]) {
            r#"
            #include "kernels/parts/statement.h"
            #include "kernels/parts/statement.h"
            "#
        }
    }
}

#[test]
fn guards_and_cycles() {
    assert_released("includes-guarded", Guarded::default().source(&gpu()));
}

kernel_variant! {
    struct Conditional { wide: bool = false }

    unsafe extern "OpenCL" {
        include!("kernels/conditional.cl");
    }
}

#[test]
fn conditions_and_probes() {
    assert_released("includes-conditional", Conditional::default().source(&gpu()));
}

kernel_variant! {
    #[flags("-DFROM_FLAG=<level_1.h>")]
    struct Computed { level: u32 = 2 }

    unsafe extern "OpenCL" {
        include_dir!("kernels/library");
        include!("kernels/computed.cl");
    }
}

#[test]
fn computed_names() {
    assert_released("includes-computed", Computed::default().source(&gpu()));
}

kernel_variant! {
    struct Searched;

    unsafe extern "OpenCL" {
        include_dir!("kernels/library");
        include_dir!("kernels/other");
        include!("kernels/searched.cl");
    }
}

#[test]
fn folders_embedded_and_on_disk() {
    assert_released("includes-searched", Searched::default().source(&gpu()));
    let on_disk = Source::new("searched")
        .include_dir(path("kernels/library"))
        .include_dir(path("kernels/other"))
        .fragment(Fragment::file(path("kernels/searched.cl")));
    assert_released("includes-searched", on_disk.render(&gpu()));
}

#[test]
fn files_as_editors_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8]); 3] = [
        (
            "main.cl",
            b"\xef\xbb\xbf#include \"caf\xc3\xa9 bar.h\"\r\n#include \"latin.h\"\r\nconstant int last = 3;",
        ),
        ("café bar.h", b"\xef\xbb\xbf#define LONG_ONE \\\r\n    1\r\nconstant char word[] = \"\xc3\xa9\";"),
        ("latin.h", b"// caf\xe9\nconstant int latin = 2; /* \xfc */\n"),
    ];
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let source = Source::new("saved").fragment(Fragment::file(folder.path().join("main.cl")));
    assert_released("includes-saved", source.render(&gpu()));
}
