//! The paths that the Rust file names, and whether that file may be replaced.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf, absolute};

use cl_syntax::directives::{Search, header_name};
use cl_syntax::paths::{FileId, without_dots};

use super::c::directives::Directives;
use super::request::Request;
use crate::error::{Error, Result};

/// The first line of what is written. A file that lacks it is someone's own work, and is never replaced.
pub const MARK: &str =
    "// Written by `cl-runtime import`, which may replace this file while this line is here.";

/// What `include!` and `include_dir!` are given.
pub struct Includes {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

pub fn check_replaceable(out: &Path) -> Result<()> {
    if out.extension().is_none_or(|extension| extension != "rs") {
        return Err(Error::file(out, "--out names the Rust file to write, so it must end in `.rs`"));
    }
    match fs::read(out) {
        Ok(old) if old.is_empty() || String::from_utf8_lossy(&old).contains(MARK) => Ok(()),
        Ok(_) => Err(Error::file(
            out,
            "it is not marked as written by `import`; remove it, or choose another --out",
        )),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(Error::io(out, error)),
    }
}

/// Creates the Rust file's folder too, since paths are relative to that.
pub fn includes(request: &Request, code: &Directives, read: &[PathBuf]) -> Result<Includes> {
    let home = folder_of(&request.out);
    fs::create_dir_all(home).map_err(|error| Error::io(home, error))?;
    let from_home = |path: &Path| relative(path, home).map_err(|error| Error::io(path, error));
    let files = request.files.iter().map(|file| from_home(file.as_ref())).collect::<Result<_>>()?;
    let mut folders = Vec::new();
    for folder in needed_folders(request, code, read) {
        let folder = from_home(folder)?;
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    Ok(Includes { files, folders })
}

/// `include_dir!` embeds all that a folder holds, so a habitual `-I .` is left out unless some header needs
/// it.
fn needed_folders<'a>(request: &'a Request, code: &Directives, read: &'a [PathBuf]) -> Vec<&'a Path> {
    let named: Vec<_> = code.includes.iter().map(|(file, operand)| (file, header_name(operand))).collect();
    let has_computed = named.iter().any(|(_, header)| header.is_none());
    let supplies_a_header = |folder: &&Path| {
        named.iter().any(|(file, header)| {
            header.is_some_and(|(name, search)| {
                let is_beside = matches!(search, Search::Quoted) && folder_of(file).join(name).is_file();
                !is_beside && folder.join(name).is_file()
            })
        })
    };
    let given = request.folders.iter().map(Path::new);
    let mut folders: Vec<&Path> = given.filter(|folder| has_computed || supplies_a_header(folder)).collect();
    // The macro finds a header by its name in the text. One whose name is pasted together must be in a
    // folder.
    let is_findable = |file: &&PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let given = request.defines.iter().filter_map(|define| define.value.as_ref());
        let mut texts = code.includes.iter().map(|(_, operand)| operand).chain(&code.quoting).chain(given);
        texts.any(|text| text.contains(&format!("{name}\"")) || text.contains(&format!("{name}>")))
            || request.files.iter().any(|given| is_same_file(given.as_ref(), file))
            || request.folders.iter().any(|folder| file.starts_with(folder))
    };
    folders.extend(read.iter().filter(|file| has_computed && !is_findable(file)).map(|file| folder_of(file)));
    folders
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    FileId::of(one).is_ok_and(|one| FileId::of(other).is_ok_and(|other| one == other))
}

/// The way from `home` to `path`: by the names that were given, unless a link makes `..` lead elsewhere.
fn relative(path: &Path, home: &Path) -> std::io::Result<String> {
    let mut way = way_between(&without_dots(&absolute(home)?), &without_dots(&absolute(path)?));
    if !is_same_file(&home.join(&way), path) {
        // A linked file keeps its own name, since its headers are looked for beside that.
        let target = match path.file_name().filter(|_| path.is_file()) {
            Some(name) => fs::canonicalize(folder_of(path))?.join(name),
            None => fs::canonicalize(path)?,
        };
        way = way_between(&fs::canonicalize(home)?, &target);
    }
    let way = way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Ok(if way.is_empty() { ".".to_owned() } else { way })
}

fn way_between(start: &Path, end: &Path) -> PathBuf {
    match start.components().zip(end.components()).take_while(|(one, other)| one == other).count() {
        // They are on different drives.
        0 => end.to_owned(),
        shared => start.iter().skip(shared).map(|_| "..".as_ref()).chain(end.iter().skip(shared)).collect(),
    }
}
