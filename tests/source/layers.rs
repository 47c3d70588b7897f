//! The runtime's modules import one way: each only from those that `lib.rs` declares before it.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = "cl-runtime/src";

fn files_of(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(listing) => listing.flat_map(|entry| files_of(entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// The first segment of each `crate::` path outside comments. `$crate::` is for the users of macros.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    let is_prose = |line: &str| line.starts_with("//") || line.starts_with("#[doc");
    let lines = code.lines().map(str::trim_start).filter(move |line| !is_prose(line));
    lines.flat_map(|line| {
        let starts = line.match_indices("crate::").filter(|(start, _)| !line[..*start].ends_with('$'));
        starts.filter_map(|(start, word)| {
            line[start + word.len()..].split(|c: char| !c.is_alphanumeric() && c != '_').next()
        })
    })
}

#[test]
fn modules_import_only_from_earlier_ones() {
    let lib = fs::read_to_string(Path::new(ROOT).join("lib.rs")).unwrap();
    let declared = lib.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    let modules: Vec<&str> = declared.filter_map(|rest| rest.strip_suffix(';')).collect();
    assert!(modules.len() > 10, "{modules:?}");
    for (index, module) in modules.iter().enumerate() {
        for file in files_of(Path::new(ROOT).join(module)) {
            // A name that the root re-exports would hide its module, so it fails too.
            for import in imports(&fs::read_to_string(&file).unwrap()) {
                assert!(modules[..=index].contains(&import), "{} uses `crate::{import}`", file.display());
            }
        }
    }
}
