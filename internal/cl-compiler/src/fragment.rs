//! Pieces of OpenCL C that know where they came from.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

/// The files that a macro built into the program, by path.
#[doc(hidden)]
pub struct EmbeddedFiles {
    /// The folder that the paths start from. Empty unless hot reload is compiled in.
    pub root: &'static str,
    pub files: &'static [(&'static str, &'static [u8])],
}

impl fmt::Debug for EmbeddedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files.iter().map(|(path, _)| path)).finish()
    }
}

/// What a macro saw of the file system.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Embedded {
    /// Their paths have no links.
    pub files: &'static EmbeddedFiles,
    /// Each link or second name on the way to those files, with the path that it stands for.
    pub links: &'static [(&'static str, &'static str)],
}

impl Embedded {
    pub(crate) fn bytes_of(self, path: &Path) -> Option<&'static [u8]> {
        self.files.files.iter().find(|(name, _)| path == Path::new(name)).map(|(_, bytes)| *bytes)
    }

    pub(crate) fn link_target(self, path: &Path) -> Option<&'static str> {
        self.links.iter().find(|(name, _)| path == Path::new(name)).map(|(_, target)| *target)
    }
}

impl From<&'static EmbeddedFiles> for Embedded {
    fn from(files: &'static EmbeddedFiles) -> Self {
        Self { files, links: &[] }
    }
}

/// Each macro call has a table of its own.
impl PartialEq for Embedded {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.files, other.files)
    }
}

impl Eq for Embedded {}

impl Hash for Embedded {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.files, state);
    }
}

/// Where a fragment's neighbours are looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Nowhere,
    Disk,
    Embedded(Embedded),
}

/// A folder in which `#include`s are looked up.
#[derive(Clone, Debug)]
pub struct Folder {
    pub path: PathBuf,
    pub store: Store,
}

/// A piece of OpenCL C, with the file and line that build errors point at.
///
/// [`cl_source!`](macro.cl_source.html) and [`cl_include!`](macro.cl_include.html) make one at compile time.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub(crate) path: PathBuf,
    pub(crate) first_line: u32,
    /// `None` stands for the whole file at `path`.
    pub(crate) text: Option<Cow<'static, str>>,
    pub(crate) store: Store,
    /// Whether it is the value of an option, and so not by the author of the program's other code.
    pub(crate) is_snippet: bool,
}

impl Fragment {
    /// Text made at run time. Errors call it `name`. Its `#include`s are looked up in the program's folders.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: name.into().into(),
            first_line: 1,
            text: Some(text.into().into()),
            store: Store::Nowhere,
            is_snippet: false,
        }
    }

    /// A file on disk. It and the files that it includes are read each time the program is rendered.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), first_line: 1, text: None, store: Store::Disk, is_snippet: false }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (&self.path, self.first_line, &self.text) == (&other.path, other.first_line, &other.text)
    }
}

/// The code of an `extern` block whose functions Rust kernels call.
#[doc(hidden)]
pub struct ExternBlock(pub fn() -> Vec<Fragment>);

#[doc(hidden)]
pub fn snippet_fragment(name: &str, text: &str) -> Fragment {
    Fragment { is_snippet: true, ..Fragment::new(name, text) }
}

#[doc(hidden)]
pub fn embedded_text(files: Embedded, path: &str, line: u32, text: &'static str) -> Fragment {
    Fragment {
        path: path.into(),
        first_line: line,
        text: Some(text.into()),
        store: Store::Embedded(files),
        is_snippet: false,
    }
}

#[doc(hidden)]
pub fn embedded_file(files: impl Into<Embedded>, path: &str) -> Fragment {
    let files = files.into();
    Fragment {
        path: path.into(),
        first_line: 1,
        text: None,
        store: Store::Embedded(files),
        is_snippet: false,
    }
}
