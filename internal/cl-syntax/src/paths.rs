//! Paths as the file system means them, spelled alike by the macros and the runtime.
//!
//! `..` after a link leads to the parent of the link's target. So both walk a path one [`step`] at a time,
//! and replace each link by its target before they take the next.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// Moves `path` on by one component. That is exact as long as `path` does not end in a link.
pub fn step(path: &mut PathBuf, component: Component<'_>) {
    match component {
        Component::CurDir => {}
        Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
        other => path.push(other),
    }
}

/// Resolves `.` and `..` by the path's text alone.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    path.components().for_each(|component| step(&mut plain, component));
    plain
}

/// Equal for all the paths that lead to one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    #[cfg(unix)]
    pub fn of(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).map(|metadata| Self((metadata.dev(), metadata.ino())))
    }

    #[cfg(not(unix))]
    pub fn of(path: &Path) -> io::Result<Self> {
        fs::canonicalize(path).map(Self)
    }
}

/// `name` as it is spelled on disk, if `folder` has such a file when letter case is ignored.
pub fn spelling_on_disk(folder: &Path, name: &Path) -> Option<PathBuf> {
    let (folder, mut spelled) = (Path::new(".").join(folder), PathBuf::new());
    for component in name {
        let here = folder.join(&spelled);
        if here.join(component).exists() {
            spelled.push(component);
        } else {
            let names = fs::read_dir(here).ok()?.flatten().map(|entry| entry.file_name());
            spelled.push(names.filter(|name| name.eq_ignore_ascii_case(component)).min()?);
        }
    }
    folder.join(&spelled).is_file().then_some(spelled)
}

/// What to tell someone who named `actual` in another letter case.
pub fn case_advice(actual: &Path) -> String {
    format!("there is `{}`, and letter case counts here; spell it that way", actual.display())
}
