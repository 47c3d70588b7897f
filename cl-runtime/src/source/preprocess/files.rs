//! Finds and reads the files that a program includes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use cl_syntax::directives::{self, Directive, Search};
use cl_syntax::paths::without_dots;
use cl_syntax::{SOURCE_LIMIT, lexer};

use crate::error::{Error, Result};
use crate::source::describe::fragment::{Folder, Fragment, Store};

/// Where embedded files are read from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    Embedded,
    /// Their originals, for hot reload.
    #[cfg_attr(not(feature = "hot-reload"), expect(dead_code))]
    FromDisk,
}

pub(in crate::source) struct File {
    /// Counts files in the order of first use, so that it is the same on every machine.
    pub id: usize,
    pub name: Arc<str>,
    pub first_line: u32,
    pub text: String,
    pub directives: Vec<Directive>,
    beside: Folder,
}

pub(in crate::source) struct Files {
    folders: Vec<Folder>,
    reading: Reading,
    opened: HashMap<PathBuf, Rc<File>>,
    next_id: usize,
}

impl Files {
    pub fn new(folders: Vec<Folder>, reading: Reading) -> Self {
        Self { folders, reading, opened: HashMap::new(), next_id: 0 }
    }

    pub fn fragment(&mut self, fragment: &Fragment) -> Result<Rc<File>> {
        match &fragment.text {
            Some(text) => self.scan(&fragment.path, fragment.store, fragment.first_line, text),
            None => self
                .open(&fragment.path, fragment.store)?
                .ok_or_else(|| Error::file(&fragment.path, "no such file")),
        }
    }

    pub fn find(&mut self, name: &str, search: Search, from: &File) -> Result<Option<Rc<File>>> {
        let mut folders = self.folders.clone();
        match search {
            Search::Quoted => folders.insert(0, from.beside.clone()),
            Search::Angled => folders.push(from.beside.clone()),
            Search::Next => {
                let holds_it = |folder: &Folder| from.beside.path.starts_with(without_dots(&folder.path));
                let own = folders.iter().position(holds_it);
                folders.drain(..own.map_or(0, |own| own + 1));
            }
        }
        let name = name.replace('\\', "/");
        folders
            .iter()
            .find_map(|folder| self.open(&folder.path.join(&name), folder.store).transpose())
            .transpose()
    }

    fn open(&mut self, path: &Path, store: Store) -> Result<Option<Rc<File>>> {
        let path = without_dots(path);
        if let Some(file) = self.opened.get(&path) {
            return Ok(Some(file.clone()));
        }
        let bytes = match (store, self.reading) {
            (Store::Nowhere, _) => None,
            (Store::Disk, _) => read(&path)?,
            (Store::Embedded(embedded), Reading::FromDisk) => read(&Path::new(embedded.root).join(&path))?,
            (Store::Embedded(embedded), Reading::Embedded) => embedded
                .files
                .iter()
                .find(|(name, _)| path == Path::new(name))
                .map(|(_, bytes)| Cow::from(*bytes)),
        };
        let Some(bytes) = bytes else { return Ok(None) };
        let file = self.scan(&path, store, 1, &String::from_utf8_lossy(&bytes))?;
        self.opened.insert(path, file.clone());
        Ok(Some(file))
    }

    fn scan(&mut self, path: &Path, store: Store, first_line: u32, text: &str) -> Result<Rc<File>> {
        check_size(text.len() as u64, &path.display())?;
        if text.contains('\0') {
            return Err(Error::file(path, "it holds a NUL byte, so it is not UTF-8 text; save it as UTF-8"));
        }
        let text = lexer::normalise(text);
        let directives = directives::scan(&text).map_err(|row| {
            Error::declaration(
                format_args!("{}:{}", path.display(), first_line + row),
                "a `/*` is never closed",
            )
        })?;
        let beside = Folder { path: path.parent().unwrap_or(path).to_owned(), store };
        self.next_id += 1;
        Ok(Rc::new(File {
            id: self.next_id,
            name: path.to_string_lossy().into(),
            first_line,
            text,
            directives,
            beside,
        }))
    }
}

pub(in crate::source) fn check_size(bytes: u64, place: &dyn std::fmt::Display) -> Result<()> {
    match bytes > SOURCE_LIMIT {
        true => Err(Error::declaration(place, "the program, with its includes, is over the limit of 64 MiB")),
        false => Ok(()),
    }
}

fn read(path: &Path) -> Result<Option<Cow<'static, [u8]>>> {
    let read = || -> io::Result<_> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(SOURCE_LIMIT + 1).read_to_end(&mut bytes)?;
        Ok(Cow::from(bytes))
    };
    path.is_file().then(read).transpose().map_err(|error| Error::file(path, error))
}
