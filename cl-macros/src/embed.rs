//! Builds OpenCL C files into the program.
//!
//! This only gathers every file that an `#include` might name. The runtime decides which ones count.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cl_syntax::directives::{self, Kind};
use cl_syntax::paths::without_dots;
use cl_syntax::{SOURCE_LIMIT, lexer};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::LitStr;

use crate::errors::Errors;

const DEEPEST_FOLDER: usize = 24;

/// A path as messages show it, and as it is on disk. They differ when the compiler remaps paths.
#[derive(Clone)]
struct Location {
    shown: PathBuf,
    on_disk: PathBuf,
}

impl Location {
    /// The Rust file that holds a token. Some editors do not say.
    fn of(span: Span) -> Option<Self> {
        Some(Self { shown: span.file().into(), on_disk: span.local_file()? })
    }

    fn join(&self, name: impl AsRef<Path>) -> Self {
        let [shown, on_disk] = [&self.shown, &self.on_disk].map(|path| without_dots(&path.join(&name)));
        Self { shown, on_disk }
    }

    fn beside(&self, name: &str) -> Self {
        self.join("..").join(name.replace('\\', "/"))
    }

    fn name(&self) -> String {
        self.shown.to_string_lossy().into_owned()
    }
}

pub struct Embedder {
    runtime: TokenStream,
    /// From each file's shown path to its absolute one.
    files: BTreeMap<String, String>,
    folders: Vec<Location>,
    bytes: u64,
    /// Whether every folder that will be searched is known, so that a header can be called missing.
    knows_all_folders: bool,
}

impl Embedder {
    /// For a whole program, whose folders are all declared beside its code.
    pub fn for_program(runtime: &TokenStream) -> Self {
        Self { knows_all_folders: true, ..Self::for_fragment(runtime) }
    }

    /// For a fragment, which may join a program that has folders of its own.
    pub fn for_fragment(runtime: &TokenStream) -> Self {
        Self {
            runtime: runtime.clone(),
            files: BTreeMap::new(),
            folders: Vec::new(),
            bytes: 0,
            knows_all_folders: false,
        }
    }

    /// An expression for the fragment of inline text.
    pub fn text(&mut self, literal: &LitStr, errors: &Errors) -> TokenStream {
        if let Some(rust_file) = Location::of(literal.span()) {
            errors.keep(
                self.follow(&rust_file, &literal.value(), true)
                    .map_err(|problem| syn::Error::new(literal.span(), problem)),
            );
        }
        let (runtime, table) = (&self.runtime, table_name());
        let (file, line) = (literal.span().file(), literal.span().start().line as u32);
        quote!(#runtime::__private::embedded_text(&#table, #file, #line, #literal))
    }

    /// An expression for the fragment of a file.
    pub fn file(&mut self, path: &LitStr, errors: &Errors) -> TokenStream {
        let name = self.locate(path, errors, |embedder, file| embedder.add(file, true));
        let (runtime, table) = (&self.runtime, table_name());
        quote!(#runtime::__private::embedded_file(&#table, #name))
    }

    /// A method call that adds the folder to a `Source`. Add folders before the code that searches them.
    pub fn folder(&mut self, path: &LitStr, errors: &Errors) -> TokenStream {
        let name = self.locate(path, errors, |embedder, folder| {
            embedder.folders.push(folder.clone());
            embedder.add_tree(folder, 0)
        });
        let table = table_name();
        quote!(.__embedded_dir(&#table, #name))
    }

    /// The item that the expressions above refer to. `include_bytes!` makes an edit rebuild the crate.
    pub fn table(&self) -> TokenStream {
        let (runtime, table) = (&self.runtime, table_name());
        let root = std::env::current_dir().ok().filter(|_| cfg!(feature = "hot-reload")).unwrap_or_default();
        let (root, names, paths) = (root.to_string_lossy(), self.files.keys(), self.files.values());
        quote! {
            static #table: #runtime::__private::EmbeddedFiles = #runtime::__private::EmbeddedFiles {
                root: #root,
                files: &[#((#names, ::core::include_bytes!(#paths))),*],
            };
        }
    }

    fn locate(
        &mut self,
        path: &LitStr,
        errors: &Errors,
        add: impl FnOnce(&mut Self, &Location) -> Result<(), String>,
    ) -> String {
        let Some(rust_file) = Location::of(path.span()) else { return path.value() };
        let location = rust_file.beside(&path.value());
        if let Err(problem) = add(self, &location) {
            errors.add(path, problem);
        }
        location.name()
    }

    fn add(&mut self, file: &Location, is_certain: bool) -> Result<(), String> {
        if self.files.contains_key(&file.name()) {
            return Ok(());
        }
        let unreadable =
            |error| format!("cannot read `{}`: {error}; paths are relative to this Rust file", file.name());
        self.bytes += file.on_disk.metadata().map_err(unreadable)?.len();
        if self.bytes > SOURCE_LIMIT {
            return Err(format!("with `{}`, the embedded files are over the limit of 64 MiB", file.name()));
        }
        let bytes = std::fs::read(&file.on_disk).map_err(unreadable)?;
        let absolute = std::path::absolute(&file.on_disk).map_err(unreadable)?;
        self.files.insert(file.name(), absolute.to_string_lossy().into_owned());
        self.follow(file, &String::from_utf8_lossy(&bytes), is_certain)
    }

    fn add_tree(&mut self, folder: &Location, depth: usize) -> Result<(), String> {
        if depth > DEEPEST_FOLDER {
            return Err(format!("`{}` is nested too deeply; does a link lead back up?", folder.name()));
        }
        let unreadable =
            |error| format!("cannot list `{}`: {error}; paths are relative to this Rust file", folder.name());
        for entry in std::fs::read_dir(Path::new(".").join(&folder.on_disk)).map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name();
            let entry = folder.join(&name);
            match name.to_str() {
                Some(name) if name.starts_with('.') => {}
                Some(_) if entry.on_disk.is_dir() => self.add_tree(&entry, depth + 1)?,
                Some(_) if entry.on_disk.is_file() => self.add(&entry, false)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn follow(&mut self, from: &Location, text: &str, is_certain: bool) -> Result<(), String> {
        for Mention { name, is_unconditional } in &mentioned_headers(text) {
            let in_folders = self.folders.iter().map(|folder| folder.join(name.replace('\\', "/")));
            let found: Vec<_> = [from.beside(name)]
                .into_iter()
                .chain(in_folders)
                .filter(|file| file.on_disk.is_file())
                .collect();
            let is_certain = is_certain && *is_unconditional;
            if found.is_empty() && is_certain && self.knows_all_folders {
                let advice = "put it beside that file, or add its folder with `include_dir!`";
                return Err(format!("cannot find `{name}`, which `{}` includes; {advice}", from.name()));
            }
            found.iter().try_for_each(|file| self.add(file, is_certain && found.len() == 1))?;
        }
        Ok(())
    }
}

fn table_name() -> Ident {
    Ident::new("__CL_EMBEDDED_FILES", Span::call_site())
}

/// A header that some code names.
struct Mention {
    name: String,
    /// Whether the compiler is sure to include it: no condition comes before it in its file.
    is_unconditional: bool,
}

/// The headers that the code includes, asks about with `__has_include`, or names in a `#define`.
fn mentioned_headers(text: &str) -> Vec<Mention> {
    // A comment that never ends is the runtime's to report, if the file is used at all.
    let directives = directives::scan(&lexer::normalise(text)).unwrap_or_default();
    let (mut mentions, mut follows_condition) = (Vec::new(), false);
    for directive in directives {
        let mut mention = |name: &str, is_unconditional| {
            mentions.push(Mention { name: name.to_owned(), is_unconditional });
        };
        if let Some(condition) = &directive.probe {
            directives::answer_probes(condition, |name, _| {
                mention(name, false);
                false
            });
        }
        match &directive.kind {
            Kind::If | Kind::Guard { .. } => follows_condition = true,
            Kind::Include(operand) if literal_name(operand).is_some() => {
                mention(literal_name(operand).unwrap_or_default(), !follows_condition);
            }
            Kind::Include(text) | Kind::IncludeNext(text) | Kind::Define(_, text) => {
                names_within(text).for_each(|name| mention(name, false));
            }
            _ => {}
        }
    }
    mentions
}

fn literal_name(operand: &str) -> Option<&str> {
    directives::header_name(operand).map(|(name, _)| name)
}

/// Whatever stands between quotes or angles in a macro's text, since any of it may end up after an `#include`.
fn names_within(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['"', '<']).filter_map(|(start, _)| literal_name(&text[start..]))
}
