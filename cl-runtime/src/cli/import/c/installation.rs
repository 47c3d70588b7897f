//! Finds libclang, and the header in which Clang declares OpenCL's types.
//!
//! The library is loaded at run time, so the other commands work on a machine without it.

use std::fs;
use std::path::{Path, PathBuf};

use super::syntax::text;
use crate::error::{Error, Result};

const INSTALL_ADVICE: &str = "Install version 11 or later (Debian and Ubuntu: `apt install libclang-dev`; \
    Fedora: `dnf install clang-devel`; macOS: `brew install llvm`; Windows: `winget install LLVM.LLVM`), \
    or set LIBCLANG_PATH to the folder that holds it";

/// Loads libclang for this thread, and returns the folder of its headers.
pub fn load() -> Result<PathBuf> {
    let missing = |why: &str| Error::argument("`import` needs libclang", format!("{why}. {INSTALL_ADVICE}"));
    clang_sys::load()
        .map_err(|why| missing(if why.contains("couldn't find") { "none was found" } else { &why }))?;
    let path = clang_sys::get_library().map(|library| library.path().to_owned()).unwrap_or_default();
    // The newest function that is used.
    if !clang_sys::clang_Type_getValueType::is_loaded() {
        return Err(missing(&format!("{} is too old", path.display())));
    }
    // SAFETY: the library is loaded, and the string is new.
    let version = unsafe { text(clang_sys::clang_getClangVersion()) };
    let major = version.split_once("version ").and_then(|(_, number)| major_of(number));
    headers(&fs::canonicalize(&path).unwrap_or(path.clone()), major)
        .ok_or_else(|| missing(&format!("{} is installed without Clang's headers", path.display())))
}

/// They are in `lib/clang/VERSION/include`, which the library cannot find by itself where a system has moved
/// it.
///
/// A driver may have brought a newer library with no headers. Those of the nearest version then serve.
fn headers(library: &Path, major: Option<u32>) -> Option<PathBuf> {
    let roots = library
        .ancestors()
        .skip(1)
        .take(3)
        .flat_map(|folder| [folder.join("clang"), folder.join("lib/clang")]);
    let versions = roots.filter_map(|root| fs::read_dir(root).ok()).flatten().flatten();
    let complete = versions.filter(|version| version.path().join("include/opencl-c-base.h").is_file());
    let distance = |version: &fs::DirEntry| {
        let own = major_of(&version.file_name().to_string_lossy());
        own.zip(major).map_or(u32::MAX, |(own, wanted)| own.abs_diff(wanted))
    };
    complete.min_by_key(distance).map(|version| version.path().join("include"))
}

fn major_of(version: &str) -> Option<u32> {
    version.split('.').next()?.parse().ok()
}
