//! What cannot be expressed is a warning, and what cannot be done is an error that loses nothing.

use crate::command::{Project, assert_has, printed};

const KERNEL: &str = "kernel void good(global int* out) { *out = 1; }\n";

#[test]
fn a_kernel_that_cannot_be_declared_is_a_comment_and_a_warning() {
    let (printed, written) = Project::with(format!(
        "struct opaque;
        kernel void hidden(global struct opaque* state) {{}}
        kernel void deep(image2d_depth_t depths) {{}}
        kernel void broken(global real* values) {{}}
        {KERNEL}"
    ))
    .import("");
    let hidden = "`hidden` is not declared: Rust has no type for its parameter `state`";
    let broken = "`broken` is not declared: its signature has an error";
    assert_has(
        &printed,
        &["1 kernel,", "warning: a.cl:2:", hidden, "`image2d_depth_t`", broken, "unknown type name 'real'"],
    );
    assert_has(
        &written,
        &["// The kernel `hidden`", "// The kernel `deep`", "// The kernel `broken`", "pub fn good("],
    );
}

#[test]
fn a_macro_that_was_not_given_is_pointed_out() {
    let project = Project::with("kernel void k(global int* out) { *out = BLOCK; }");
    assert_has(
        &project.import("").0,
        &["a.cl:1: use of undeclared identifier 'BLOCK'", "with -D", "1 kernel,"],
    );
    assert_eq!(project.import("-D BLOCK=4").0, "wrote a.rs: 1 kernel, 0 structs, 1 option\n");
}

#[test]
fn an_option_that_changes_a_type_is_pointed_out() {
    let project = Project::with(
        "#ifdef WIDE\ntypedef long number;\n#else\ntypedef int number;\n#endif\nkernel void k(global number* \
         out) {}",
    );
    let (printed, written) = project.import("");
    assert_has(&printed, &["warning: `WIDE` changes the type of `out` in `k`"]);
    assert_has(&written, &["/// It changes the type of `out`", "pub fn k(out: &mut [i32]);"]);
    assert_has(&project.import("-D WIDE").1, &["pub wide: bool = true", "pub fn k(out: &mut [i64]);"]);
}

#[test]
fn json_has_the_names_and_the_warnings() {
    let project = Project::with(format!("#if FAST\n#endif\nkernel void k(global missing* p) {{}}\n{KERNEL}"));
    let report: serde_json::Value = serde_json::from_str(&project.import("--json").0).unwrap();
    assert_eq!(
        (&report["kernels"], &report["options"]),
        (&["good"].as_slice().into(), &["FAST"].as_slice().into())
    );
    assert_has(&report["warnings"].to_string(), &["`k` is not declared"]);
}

#[test]
fn a_missing_libclang_says_what_to_install() {
    let project = Project::with(KERNEL);
    let mut command = project.command("a.cl --name A --out a.rs");
    let text = printed(command.env("LIBCLANG_PATH", project.path("")), false);
    assert_has(&text, &["needs libclang: none was found", "apt install libclang-dev"]);
}

#[test]
fn bad_arguments_are_named_and_nothing_is_written() {
    let project = Project::with(KERNEL);
    project.add("lost.cl", "\n#include \"lost.h\"");
    project.add("notes.txt", "These are not kernels.");
    for (arguments, problem) in [
        ("b.cl --name A --out a.rs", "b.cl: "),
        (". --name A --out a.rs", "not a file"),
        ("lost.cl --name A --out a.rs", "lost.cl:2: 'lost.h' file not found; add its folder with -I"),
        ("notes.txt --name A --out a.rs", "no kernel was found, and the code has errors"),
        ("a.cl --name my-kernels --out a.rs", "a Rust type's name"),
        ("a.cl --name Float4 --out a.rs", "needs that name"),
        ("a.cl --name A --out a.cl", "must end in `.rs`"),
        ("a.cl --name A --out a.rs -I nowhere", "nowhere: "),
        ("a.cl --name A --out a.rs -D 2X=1", "such as FAST"),
        ("a.cl --name A --out a.rs -D X=/*", "never closed"),
        ("a.cl --name A --out a.rs -- -DX", "before the `--`"),
        ("a.cl --name A --out a.rs -- -cl-std=CL9", "-cl-std=CL9"),
    ] {
        assert_has(&project.fails(arguments), &[problem]);
        assert!(!project.path("a.rs").exists(), "{arguments}");
    }
    assert_eq!(project.read("a.cl"), KERNEL);
}

#[test]
fn a_file_without_the_mark_is_never_replaced() {
    let project = Project::with(KERNEL);
    let written = project.import("").1;
    let adopted = written.split_once('\n').unwrap().1;
    project.add("a.rs", adopted);
    assert_has(&project.fails("a.cl --name A --out a.rs"), &["a.rs: it is not marked"]);
    assert_eq!(project.read("a.rs"), adopted);
}
