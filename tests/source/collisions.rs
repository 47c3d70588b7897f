//! What only looks like a collision between two parts of a program, and must leave its text as it is.

use std::cell::Cell;

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Layout, Result};

thread_local!(static COMPONENT_CODE: Cell<&'static str> = const { Cell::new("") });

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Guest(u32);

// SAFETY: these programs are never launched.
unsafe impl Component for Guest {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.fragment(Fragment::new("guest.cl", COMPONENT_CODE.get()))
    }
}

/// Whether anything is hidden or renamed, in a program with the option `K` and this code in its two parts.
fn is_changed(component: &'static str, program: &str) -> Result<bool> {
    COMPONENT_CODE.set(component);
    let source = Source::new("host").define("K", 5).uses(Layout::of::<Guest>());
    let text = source.fragment(Fragment::new("host.cl", program)).render(&DeviceInfo::default())?;
    // `Self` and `SELF` are always there.
    Ok(text.matches("#pragma push_macro").count() > 2)
}

#[test]
fn an_option_is_hidden_only_from_code_that_could_not_build_with_it() -> Result<()> {
    for code in [
        "void f(void) { const float K = 1; }",
        "void f(__global int* K) {}",
        "void f(Self K) {}",
        "void f(void) { int a = 1, K = 2; }",
        "enum { K = 1 };",
        "int f(Other* p) { return p->K; }",
        "#ifndef _GUARD\n#define _GUARD\n__constant int K = 1;\n#endif",
    ] {
        assert!(is_changed(code, "")?, "{code}");
    }
    for code in [
        "int f(int x) { return K * x + (int)K + (K == 5) + (x <= K); }",
        "void f(int x) { switch (x) { case 0 ... K: return; } }",
        "typedef int n; int f(int n) { return n * K; }",
        r#"void f(void) { printf("\" float K = %d", K); } // float K = 1;"#,
        "#ifndef K\n__constant int K = 1;\n#endif",
        "#if 0\n__constant int K = 1;\n#endif",
        "#ifdef __SOME_DRIVER__\n__constant int K = 1;\n#endif",
        // Hiding it would silently make the condition false.
        "#if K > 1\n#endif\n__constant int K = 1;",
    ] {
        assert!(!is_changed(code, "")?, "{code}");
    }
    // The author of the option has made this clash, and an option that did nothing would be worse than an
    // error.
    assert!(!is_changed("", "__constant int K = 1;")?);
    Ok(())
}

#[test]
fn a_name_is_changed_only_if_two_definitions_could_not_build() -> Result<()> {
    let sq = "float sq(float x) { return x * x; }";
    for (component, program) in [
        (sq, sq),
        ("__constant float sq[2] = { 1, 2 };", sq),
        ("typedef float real;", "typedef int real;"),
        ("typedef struct { int a; } Pair;", "typedef struct { int a; } Pair;"),
        ("struct __attribute__((packed)) Pair { int a; };", "union Pair { int a; };"),
    ] {
        assert!(is_changed(component, program)?, "{component}");
    }
    let guarded = "#ifndef SQ\n#define SQ\nfloat sq(float x) { return x * x; }\n#endif";
    let split = "#ifdef __SOME_DRIVER__\nvoid f(int x) {\n#else\nvoid f(void) {\n#endif\nfloat sq = 1;\n}";
    for (component, program) in [
        ("float sq(float x);", sq),
        (guarded, guarded),
        (split, sq),
        ("void f(void) { float sq = 1; }", sq),
        ("struct sq { int a; };", sq),
        ("int __attribute__((overloadable)) sq(int x) { return x; }", sq),
        ("#define ANY __attribute__((overloadable))\nANY int sq(int x) { return x; }", sq),
        (
            "typedef float real; typedef unsigned int count;",
            "typedef float f; typedef f real; typedef uint count;",
        ),
        ("#define MAKE(name) void name(void)\nMAKE(a) {}", "MAKE(b) {}"),
    ] {
        assert!(!is_changed(component, program)?, "{component}");
    }
    Ok(())
}
