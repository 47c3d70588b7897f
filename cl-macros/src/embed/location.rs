//! Walks paths on disk, and notes the links on the way, so that the runtime can take the same walk without a
//! disk.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use cl_syntax::paths::{FileId, step};
use proc_macro2::Span;

/// A path with no links in it: as messages show it, and as it is on disk. They differ when the compiler
/// remaps paths.
#[derive(Clone)]
pub struct Location {
    pub shown: PathBuf,
    pub on_disk: PathBuf,
}

impl Location {
    pub fn name(&self) -> String {
        self.shown.to_string_lossy().into_owned()
    }
}

#[derive(Default)]
pub struct Walker {
    /// From the name of each link, or second name of a file, to the name that it stands for.
    pub links: BTreeMap<String, String>,
    first_names: HashMap<FileId, Location>,
}

impl Walker {
    /// The folder of the Rust file that holds a token. Some editors do not say which file that is.
    pub fn folder_of(&mut self, span: Span) -> Option<Location> {
        let (shown, on_disk) = (PathBuf::from(span.file()), span.local_file()?);
        let mut start = Location { shown: shown.parent()?.into(), on_disk: on_disk.parent()?.into() };
        // Remapping changes only the start of a path. The rest is walked, since it may have links too.
        let mut rest = PathBuf::new();
        while let Some(last) =
            start.shown.components().next_back().filter(|last| start.on_disk.ends_with(last))
        {
            rest = Path::new(&last).join(rest);
            if !(start.shown.pop() && start.on_disk.pop()) {
                break;
            }
        }
        Some(self.walk(&start, &rest))
    }

    /// Where `path` leads from `start`.
    pub fn walk(&mut self, start: &Location, path: &Path) -> Location {
        let mut here = start.clone();
        for component in path.components() {
            let folder = here.clone();
            step(&mut here.shown, component);
            step(&mut here.on_disk, component);
            let name = here.name();
            // A link that leads nowhere, or round in a circle, does not exist.
            if let Some(target) = here.on_disk.read_link().ok().filter(|_| here.on_disk.exists()) {
                here = self.walk(&folder, &target);
            }
            if let Some(id) = FileId::of(&here.on_disk).ok().filter(|_| here.on_disk.is_file()) {
                here = self.first_names.entry(id).or_insert(here).clone();
            }
            if here.name() != name {
                self.links.insert(name, here.name());
            }
        }
        here
    }
}
