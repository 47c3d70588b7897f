//! The one spelling that a file's path has in both the macros and the runtime.

use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` by the path's text.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
