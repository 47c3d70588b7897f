//! The library's list of the names that OpenCL C keeps, against what Clang really refuses.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cl_runtime::Layout;

use crate::support::offers;

/// The newest of Debian's folders for LLVM that has this file.
fn in_llvm(file: &str) -> Option<PathBuf> {
    (11..40)
        .rev()
        .map(|version| Path::new(&format!("/usr/lib/llvm-{version}")).join(file))
        .find(|path| path.exists())
}

/// Every word of Clang's OpenCL headers and of its table of keywords. Those after two underscores are the
/// compiler's own.
fn candidates(clang: &Path, keywords: &Path) -> Vec<String> {
    let folder = Command::new(clang).arg("-print-resource-dir").output().unwrap().stdout;
    let headers = Path::new(str::from_utf8(&folder).unwrap().trim()).join("include");
    let files = [headers.join("opencl-c-base.h"), headers.join("opencl-c.h"), keywords.to_owned()];
    let text = files.map(|file| fs::read_to_string(file).unwrap()).join("\n");
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let is_name = |word: &&str| word.starts_with(|c: char| !c.is_ascii_digit()) && !word.starts_with("__");
    words.filter(is_name).collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

/// Those of `names` that a variable cannot have.
fn refused_by<'a>(clang: &Path, language: &str, names: &'a [String]) -> BTreeSet<&'a str> {
    let file = tempfile::Builder::new().suffix(".cl").tempfile().unwrap();
    let uses = names
        .iter()
        .enumerate()
        .map(|(n, name)| format!("void f{n}(void) {{ int {name} = 1; {name} += 1; }}\n"));
    fs::write(&file, uses.collect::<String>()).unwrap();
    let flags = ["--target=spir64", language, "-fsyntax-only", "-ferror-limit=0", "-w"];
    let log =
        String::from_utf8(Command::new(clang).args(flags).arg(file.path()).output().unwrap().stderr).unwrap();
    let errors = log.lines().filter(|line| line.contains(": error: "));
    let lines = errors.filter_map(|error| error.split(':').nth(1)?.parse::<usize>().ok());
    lines.map(|line| names[line - 1].as_str()).collect()
}

#[test]
fn every_name_that_clang_keeps_is_known() {
    let tools = in_llvm("bin/clang").zip(in_llvm("include/clang/Basic/TokenKinds.def"));
    if !offers("clang", tools.is_some()) {
        return;
    }
    let (clang, keywords) = tools.unwrap();
    let names = candidates(&clang, &keywords);
    let is_known = |name: &str| Layout::structure("S").field(name, Layout::of::<u8>()).finish().is_err();
    for language in ["-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"] {
        let mut refused = refused_by(&clang, language, &names);
        assert!(refused.contains("image2d_t") && !refused.contains("length"), "{refused:?}");
        // Programs in 1.2 may use the later versions' macros as names. Those are in capitals, which no
        // variable of a Rust kernel has.
        let is_later_macro = |name: &str| language != "-cl-std=CL1.2" && name == name.to_uppercase();
        refused.retain(|name| !is_known(name) && !is_later_macro(name));
        assert!(refused.is_empty(), "{language} also keeps {refused:?}");
    }
}
