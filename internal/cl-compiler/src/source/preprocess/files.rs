//! Finds and reads the files that a program includes.
//!
//! A file is the same file under every path that leads to it, which is what `#pragma once` goes by. What lies
//! beside it depends on the path, as in C: a link to a header has the link's neighbours, not its target's.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use cl_syntax::directives::{self, Directive, Search};
use cl_syntax::paths::{self, FileId, without_dots};
use cl_syntax::{SOURCE_LIMIT, lexer};

use crate::error::{Error, Result};
use crate::source::describe::fragment::{Folder, Fragment, Store};

/// Where embedded files are read from.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Embedded,
    /// Their originals, for hot reload.
    FromDisk,
}

/// A file's text, which all its paths share.
pub(super) struct Content {
    /// Counts files in the order of first use, so that it is the same on every machine.
    pub id: usize,
    pub text: String,
    pub directives: Vec<Directive>,
    is_utf8: bool,
}

/// A file, as one path reaches it.
#[derive(Clone)]
pub(super) struct File {
    pub content: Rc<Content>,
    pub name: Arc<str>,
    pub first_line: u32,
    beside: Folder,
    /// The index of the folder in which it was found, if it was found in one.
    found_in: Option<usize>,
}

pub(in crate::source) struct Files {
    folders: Vec<Folder>,
    reading: Reading,
    /// The answer for each path that was tried in each store.
    tried: HashMap<(PathBuf, Store), Option<File>>,
    /// By its path without links.
    by_path: HashMap<PathBuf, Rc<Content>>,
    by_id: HashMap<FileId, Rc<Content>>,
    last_id: usize,
    /// The size of all the text so far, counting each file once.
    pub(super) bytes_read: u64,
    /// The names of the files that have bytes which are not UTF-8.
    pub(super) not_utf8: HashSet<Arc<str>>,
}

impl Files {
    pub fn new(folders: Vec<Folder>, reading: Reading) -> Self {
        Self {
            folders,
            reading,
            tried: HashMap::new(),
            by_path: HashMap::new(),
            by_id: HashMap::new(),
            last_id: 0,
            bytes_read: 0,
            not_utf8: HashSet::new(),
        }
    }

    pub(super) fn fragment(&mut self, fragment: &Fragment) -> Result<File> {
        let Fragment { path, store, first_line, text, .. } = fragment;
        if let Some(text) = text {
            let content = self.scan(path, *first_line, Cow::Borrowed(text))?;
            return Ok(File { first_line: *first_line, ..self.file(content, path, *store) });
        }
        self.open(path, *store)?.ok_or_else(|| {
            let advice =
                self.in_other_case(path, *store).map(|actual| format!("; {}", paths::case_advice(&actual)));
            let problem = format!("no such file{}", advice.unwrap_or_default());
            Error::io(path, io::Error::new(io::ErrorKind::NotFound, problem))
        })
    }

    pub(super) fn find(&mut self, name: &str, search: Search, from: &File) -> Result<Option<File>> {
        for (found_in, path, store) in self.candidates(name, search, from) {
            if let Some(file) = self.open(&path, store)? {
                return Ok(Some(File { found_in, ..file }));
            }
        }
        Ok(None)
    }

    /// The file that [`find`](Self::find) would give on a system that ignores letter case.
    pub(super) fn find_in_other_case(&self, name: &str, search: Search, from: &File) -> Option<PathBuf> {
        let mut candidates = self.candidates(name, search, from).into_iter();
        candidates.find_map(|(_, path, store)| self.in_other_case(&path, store))
    }

    /// The paths to try, in order, each with the index of its folder and its store.
    fn candidates(&self, name: &str, search: Search, from: &File) -> Vec<(Option<usize>, PathBuf, Store)> {
        let mut folders: Vec<_> = (0..).map(Some).zip(&self.folders).collect();
        match search {
            Search::Quoted => folders.insert(0, (None, &from.beside)),
            Search::Angled => folders.push((None, &from.beside)),
            Search::Next => {
                let beside = self.real_path(&from.beside.path, from.beside.store);
                let holds_it =
                    |folder: &Folder| beside.starts_with(self.real_path(&folder.path, folder.store));
                let own = from.found_in.or_else(|| self.folders.iter().position(holds_it));
                folders.drain(..own.map_or(0, |own| own + 1));
            }
        }
        let name = name.replace('\\', "/");
        folders.into_iter().map(|(index, folder)| (index, folder.path.join(&name), folder.store)).collect()
    }

    fn open(&mut self, path: &Path, store: Store) -> Result<Option<File>> {
        let key = (path.to_owned(), store);
        if let Some(answer) = self.tried.get(&key) {
            return Ok(answer.clone());
        }
        let shown = self.shown_path(path, store);
        let content = self.content(&self.real_path(path, store), &shown, store)?;
        let file = content.map(|content| self.file(content, &shown, store));
        if store != Store::Nowhere {
            self.tried.insert(key, file.clone());
        }
        Ok(file)
    }

    fn content(&mut self, real: &Path, shown: &Path, store: Store) -> Result<Option<Rc<Content>>> {
        let (bytes, id) = match (self.disk_root(store), store) {
            (Some(root), _) if root.join(real).is_file() => {
                let path = root.join(real);
                let (bytes, id) = read(&path).map_err(|error| Error::io(&path, error))?;
                (Some(Cow::from(bytes)), Some(id))
            }
            (None, Store::Embedded(embedded)) => (embedded.bytes_of(real).map(Cow::from), None),
            _ => (None, None),
        };
        let namesake = self.by_path.get(real).cloned();
        // A file that another part of the program has brought in serves this part too.
        let Some(bytes) = bytes else { return Ok(namesake) };
        let text = String::from_utf8_lossy(&bytes);
        // Two packages may embed different files under one path, so a namesake must have the same text.
        let same_file = id.as_ref().and_then(|id| self.by_id.get(id)).cloned();
        let content = match same_file.or(namesake.filter(|known| known.text == lexer::normalise(&text))) {
            Some(known) => known,
            None => self.scan(shown, 1, text)?,
        };
        self.by_path.insert(real.to_owned(), content.clone());
        self.by_id.extend(id.map(|id| (id, content.clone())));
        Ok(Some(content))
    }

    /// `text` is borrowed unless bytes that are not UTF-8 had to be replaced.
    fn scan(&mut self, path: &Path, first_line: u32, text: Cow<'_, str>) -> Result<Rc<Content>> {
        check_size(text.len() as u64, &path.display())?;
        if text.contains('\0') {
            return Err(Error::file(path, "it holds a NUL byte, so it is not UTF-8 text; save it as UTF-8"));
        }
        let is_utf8 = matches!(text, Cow::Borrowed(_));
        let text = lexer::normalise(&text);
        let directives = directives::scan(&text).map_err(|row| {
            Error::declaration(
                format_args!("{}:{}", path.display(), first_line + row),
                "a `/*` is never closed",
            )
        })?;
        self.last_id += 1;
        self.bytes_read += text.len() as u64;
        Ok(Rc::new(Content { id: self.last_id, text, directives, is_utf8 }))
    }

    fn file(&mut self, content: Rc<Content>, path: &Path, store: Store) -> File {
        let name: Arc<str> = path.to_string_lossy().into();
        if !content.is_utf8 {
            self.not_utf8.insert(name.clone());
        }
        let beside = Folder { path: path.parent().unwrap_or(path).to_owned(), store };
        File { content, name, first_line: 1, beside, found_in: None }
    }

    /// The folder that the store's paths start from, if its files are read from disk.
    fn disk_root(&self, store: Store) -> Option<&'static Path> {
        match store {
            Store::Disk => Some(Path::new("")),
            Store::Embedded(embedded) if self.reading == Reading::FromDisk => {
                Some(Path::new(embedded.files.root))
            }
            _ => None,
        }
    }

    /// The path without dots or links.
    fn real_path(&self, path: &Path, store: Store) -> PathBuf {
        let mut real = PathBuf::new();
        for component in path.components() {
            paths::step(&mut real, component);
            let target = match (self.disk_root(store).map(|root| root.join(&real)), store) {
                (Some(on_disk), _) if on_disk.is_symlink() => on_disk.canonicalize().ok(),
                (None, Store::Embedded(embedded)) => embedded.link_target(&real).map(PathBuf::from),
                _ => None,
            };
            real = target.unwrap_or(real);
        }
        real
    }

    /// The path for messages: as the user spelled it, unless dropping its dots would lead to another folder.
    fn shown_path(&self, path: &Path, store: Store) -> PathBuf {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return path.to_owned() };
        let (plain, real) = (without_dots(folder), self.real_path(folder, store));
        if self.real_path(&plain, store) == real { plain.join(name) } else { real.join(name) }
    }

    fn in_other_case(&self, path: &Path, store: Store) -> Option<PathBuf> {
        let real = self.real_path(path, store);
        match (self.disk_root(store), store) {
            (Some(root), _) => paths::spelling_on_disk(root, &real),
            (None, Store::Embedded(embedded)) => {
                let mut names = embedded.files.files.iter().map(|(name, _)| name);
                names.find(|name| real.as_os_str().eq_ignore_ascii_case(name)).map(PathBuf::from)
            }
            _ => None,
        }
    }
}

pub(super) fn check_size(bytes: u64, place: &dyn std::fmt::Display) -> Result<()> {
    match bytes > SOURCE_LIMIT {
        true => Err(Error::declaration(place, "the program, with its includes, is over the limit of 64 MiB")),
        false => Ok(()),
    }
}

fn read(path: &Path) -> io::Result<(Vec<u8>, FileId)> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(SOURCE_LIMIT + 1).read_to_end(&mut bytes)?;
    Ok((bytes, FileId::of(path)?))
}
