//! The include scanner, on files that tests write.

use std::fs;

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Result};
use proptest::prelude::*;

use crate::support::fails_with;

/// Renders the first of these files.
fn render<T: AsRef<[u8]>>(files: impl IntoIterator<Item = T>) -> Result<String> {
    let folder = tempfile::tempdir().unwrap();
    for (index, text) in files.into_iter().enumerate() {
        fs::write(folder.path().join(format!("{index}.h")), text).unwrap();
    }
    Source::new("p").fragment(Fragment::file(folder.path().join("0.h"))).render(&DeviceInfo::default())
}

#[test]
fn saved_forms_give_the_same_source() -> Result<()> {
    let clean = render(["#include \"1.h\"\nint b;\n", "int a;\n"])?;
    assert_eq!(render(["\u{feff}#include \"1.h\"\r\nint b;", "\u{feff}int a;"])?, clean);
    Ok(())
}

#[test]
fn only_a_live_directive_includes() -> Result<()> {
    let text = "// #include \"x\"\n/*\n#include \"x\"\n*/\n\"#include \\\"x\\\"\"\n # /**/ incl\\\nude <1.h> \
        // why\n";
    assert_eq!(render([text, "int once;"])?.matches("int once;").count(), 1);
    Ok(())
}

#[test]
fn a_missing_file_or_endless_recursion_is_refused_at_its_line() {
    fails_with(render(["\n#include \"gone.h\""]), &["0.h:2", "`gone.h`"]);
    fails_with(render(["#include \"1.h\"", "#include \"0.h\""]), &["1.h:1", "recursively", "#pragma once"]);
    fails_with(render([b"\xff\xfei\0n\0t\0"]), &["0.h", "UTF-8"]);
}

#[test]
fn runaway_growth_is_refused() {
    let doubling = |index| format!("#include \"{0}.h\"\n#include \"{0}.h\"\n", index + 1);
    fails_with(render((0..40).map(doubling).chain([String::new()])), &["64 MiB"]);
}

#[test]
fn a_lattice_of_guarded_headers_is_pasted_once_each() -> Result<()> {
    let header = |index: usize| {
        let later: String = (index + 1..40).map(|next| format!("#include \"{next}.h\"\n")).collect();
        format!("#ifndef H{index}\n#define H{index}\n{later}int body;\n#endif\n")
    };
    assert_eq!(render((0..40).map(header))?.matches("int body;").count(), 40);
    Ok(())
}

#[test]
fn headers_that_include_each_other_under_conditions_grow_in_step() -> Result<()> {
    for condition in
        ["#ifndef H{next}", "#ifndef SLIM", "#ifdef cl_khr_fp64", "#if __OPENCL_VERSION__ >= 120"]
    {
        let header = |index: usize| {
            let include = |next: usize| {
                format!("{}\n#include \"{next}.h\"\n#endif\n", condition.replace("{next}", &next.to_string()))
            };
            let later: String = (index + 1..30).take(3).map(include).collect();
            format!("#ifndef H{index}\n#define H{index}\n{later}int body;{}\n#endif\n", " ".repeat(10_000))
        };
        let copies = render((0..30).map(header))?.matches("int body;").count();
        assert!((30..=60).contains(&copies), "{copies} copies under `{condition}`");
    }
    Ok(())
}

#[test]
fn a_byte_that_is_not_utf8_is_refused_in_code_and_kept_in_comments() -> Result<()> {
    for code in [&b"\nconstant char s[] = \"caf\xe9\";"[..], b"\n#define E '\xe9'", b"/* \xe9 */\nint \xe9;"]
    {
        fails_with(render([code]), &["0.h:2", "save the file as UTF-8"]);
    }
    assert!(render([b"// caf\xe9\nint a; /* \xe9\n\xe9 */\n#if 0\n\xe9\n#endif"])?.contains("int a;"));
    assert!(render(["constant char s[] = \"caf\u{e9} \u{fffd}\";"])?.contains("caf\u{e9} \u{fffd}"));
    Ok(())
}

#[test]
fn a_chain_that_is_too_deep_is_not_called_a_cycle() -> Result<()> {
    let chain = |depth| {
        render((1..depth).map(|next| format!("#include \"{next}.h\"\n")).chain(["int last;".to_owned()]))
    };
    assert!(chain(200)?.contains("int last;"));
    let error = fails_with(chain(250), &["199.h:1", "more than 200 deep", "innermost headers first"]);
    assert!(!error.to_string().contains("recursively"));
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_in_the_wrong_letter_case_is_named() {
    fails_with(render(["#include \"1.H\"", ""]), &["0.h:1", "1.h`", "letter case"]);
}

fn file() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        r#"#include ("[0-3]\.h"|<[0-3]\.h>|A|B\(1\.h\)|"|)"#,
        r#"#(if 1|ifdef A|ifndef A|else|endif|endif|pragma once|undef A|line 3)"#,
        r#"#define (A|A "2\.h"|A B\(A\)|B\(x\) #x|B\(x\) x##x B|B\(|)"#,
        r#"(é|/\*|\*/|//|\\|\?\?/|"|'|\r|x){0,3}"#,
    ];
    prop::collection::vec(line, 0..8).prop_map(|lines| lines.join("\n"))
}

#[test]
fn any_files_end_in_an_error_or_the_same_source() {
    let pasted = std::cell::Cell::new(0);
    proptest!(crate::seeded(500), |(files in [file(), file(), file()])| {
        let Ok(source) = render(&files) else { return Ok(()) };
        prop_assert_eq!(&render(&files)?, &source);
        // With no comment or splice to hide in, a leftover would be live.
        if !files.concat().contains(['/', '\\']) {
            prop_assert!(!source.lines().any(|line| line.starts_with("#include")), "{source}");
            pasted.set(pasted.get() + usize::from(files[0].contains("#include")));
        }
    });
    assert!(pasted.get() > 0, "no case got as far as an include");
}
