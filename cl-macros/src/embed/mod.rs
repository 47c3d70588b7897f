//! Builds OpenCL C files into the program.
//!
//! This only gathers every file that an `#include` might name. The runtime decides which ones count, so a
//! header is reported missing here only when it is sure to be needed.

mod argument;
mod location;
mod mentions;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use cl_syntax::SOURCE_LIMIT;
use cl_syntax::paths::{case_advice, spelling_on_disk};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

pub use self::argument::Argument;
use self::location::{Location, Walker};
use self::mentions::{Mention, mentioned_headers};
use crate::errors::Errors;

/// Code whose headers are still to be embedded.
struct Pending {
    name: String,
    text: String,
    /// Where its quoted includes are looked up first.
    beside: Location,
    /// Whether the program is sure to compile it.
    is_needed: bool,
}

pub struct Embedder {
    runtime: TokenStream,
    walker: Walker,
    /// From each file's shown path to its absolute one.
    files: BTreeMap<String, String>,
    folders: Vec<Location>,
    /// Each file and folder that was taken up, with the folder that it was reached in.
    visited: HashSet<(PathBuf, PathBuf)>,
    pending: VecDeque<Pending>,
    bytes: u64,
    /// The paths that are not literals.
    computed_paths: Vec<TokenStream>,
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
            walker: Walker::default(),
            files: BTreeMap::new(),
            folders: Vec::new(),
            visited: HashSet::new(),
            pending: VecDeque::new(),
            bytes: 0,
            computed_paths: Vec::new(),
            knows_all_folders: false,
        }
    }

    /// An expression for the fragment of some text.
    pub fn text(&mut self, text: &Argument, errors: &Errors) -> TokenStream {
        // As a file it has its own lines and neighbours, and can be reloaded.
        if let Some(path) = text.included_path().filter(|path| path.value().is_ok()) {
            return self.file(&path, errors);
        }
        let (file, line) = (text.start().file(), text.start().start().line as u32);
        // Only a literal's lines are those of the Rust file.
        let (name, first_line) = match text.literal() {
            Some(_) => (file, line),
            None => (format!("{file} <text at line {line}>"), 1),
        };
        self.embed(text, errors, |embedder, beside| {
            let code = |text| Pending { name: name.clone(), text, beside, is_needed: true };
            embedder.pending.extend(text.value().ok().map(code));
            Ok(())
        });
        let (runtime, table) = (&self.runtime, table_name());
        // Text that is chosen at run time needs the `unsafe` of a `Snippet`.
        quote!(#runtime::__private::embedded_text(#table, #name, #first_line, const { #text }))
    }

    /// An expression for the fragment of a file.
    pub fn file(&mut self, path: &Argument, errors: &Errors) -> TokenStream {
        let name =
            self.embed_path(path, errors, |embedder, beside, path| embedder.add_file(beside, path, true));
        let (runtime, table) = (&self.runtime, table_name());
        quote!(#runtime::__private::embedded_file(#table, #name))
    }

    /// A method call that adds the folder to a `Source`. Add folders before the code that searches them.
    pub fn folder(&mut self, path: &Argument, errors: &Errors) -> TokenStream {
        let name = self.embed_path(path, errors, |embedder, beside, path| {
            let folder = embedder.walker.walk(beside, path);
            embedder.folders.push(folder.clone());
            embedder.add_tree(&folder)
        });
        let table = table_name();
        quote!(.__embedded_dir(#table, #name))
    }

    /// The item that the expressions above refer to. `include_bytes!` makes an edit rebuild the crate.
    pub fn table(&self) -> TokenStream {
        let (runtime, table) = (&self.runtime, table_name());
        let root = std::env::current_dir().ok().filter(|_| cfg!(feature = "hot-reload")).unwrap_or_default();
        let (root, names, paths) = (root.to_string_lossy(), self.files.keys(), self.files.values());
        let (links, targets) = (self.walker.links.keys(), self.walker.links.values());
        let computed_paths = &self.computed_paths;
        quote! {
            // The compiler must see each `env!` too, or a change of its variable would not rebuild the crate.
            #(const _: &::core::primitive::str = #computed_paths;)*
            static #table: #runtime::__private::Embedded = #runtime::__private::Embedded {
                files: &#runtime::__private::EmbeddedFiles {
                    root: #root,
                    files: &[#((#names, ::core::include_bytes!(#paths))),*],
                },
                links: &[#((#links, #targets)),*],
            };
        }
    }

    /// As [`embed`](Self::embed), for a path. Returns the path from which the runtime takes the same walk.
    fn embed_path(
        &mut self,
        argument: &Argument,
        errors: &Errors,
        add: impl FnOnce(&mut Self, &Location, &Path) -> Result<(), String>,
    ) -> String {
        let value = argument.value().map_err(|problem| syn::Error::new_spanned(argument, problem));
        let Some(path) = errors.keep(value).as_deref().map(as_path) else { return String::new() };
        if argument.literal().is_none() {
            self.computed_paths.push(argument.to_token_stream());
        }
        self.embed(argument, errors, |embedder, beside| add(embedder, &beside, &path));
        Path::new(&argument.start().file()).with_file_name("").join(path).to_string_lossy().into_owned()
    }

    /// Calls `add` with the folder of the argument's Rust file, and then embeds all that the new code
    /// mentions.
    fn embed(
        &mut self,
        argument: &Argument,
        errors: &Errors,
        add: impl FnOnce(&mut Self, Location) -> Result<(), String>,
    ) {
        let Some(beside) = self.walker.folder_of(argument.start()) else { return };
        let mut outcome = add(self, beside);
        while let Some(code) = self.pending.pop_front() {
            outcome = outcome.and_then(|()| self.add_headers(&code));
        }
        if let Err(problem) = outcome {
            errors.add(argument, problem);
        }
    }

    fn add_file(&mut self, folder: &Location, path: &Path, is_needed: bool) -> Result<(), String> {
        let file = self.walker.walk(folder, path);
        let beside = self.walker.walk(folder, path.parent().unwrap_or(path));
        if !self.visited.insert((file.shown.clone(), beside.shown.clone())) {
            return Ok(());
        }
        let name = file.name();
        let unreadable = |error| match spelling_on_disk(&folder.on_disk, path).filter(|actual| actual != path)
        {
            Some(actual) => format!("cannot read `{name}`; {}", case_advice(&actual)),
            None => format!("cannot read `{name}`: {error}; paths are relative to this Rust file"),
        };
        if !self.files.contains_key(&name) {
            self.bytes += file.on_disk.metadata().map_err(unreadable)?.len();
        }
        if self.bytes > SOURCE_LIMIT {
            return Err(format!("with `{name}`, the embedded files are over the limit of 64 MiB"));
        }
        let text = String::from_utf8_lossy(&std::fs::read(&file.on_disk).map_err(unreadable)?).into_owned();
        let absolute = std::path::absolute(&file.on_disk).map_err(unreadable)?;
        self.files.insert(name.clone(), absolute.to_string_lossy().into_owned());
        self.pending.push_back(Pending { name, text, beside, is_needed });
        Ok(())
    }

    fn add_tree(&mut self, folder: &Location) -> Result<(), String> {
        // A link may lead back to a folder that is being listed.
        if !self.visited.insert((folder.shown.clone(), PathBuf::new())) {
            return Ok(());
        }
        let unreadable =
            |error| format!("cannot list `{}`: {error}; paths are relative to this Rust file", folder.name());
        let listing = std::fs::read_dir(Path::new(".").join(&folder.on_disk)).map_err(unreadable)?;
        let mut names =
            listing.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        names.sort();
        for name in names.iter().filter_map(|name| name.to_str()).filter(|name| !name.starts_with('.')) {
            let entry = self.walker.walk(folder, name.as_ref());
            if Path::new(".").join(&entry.on_disk).is_dir() {
                self.add_tree(&entry)?;
            } else if entry.on_disk.is_file() {
                self.add_file(folder, name.as_ref(), false)?;
            }
        }
        Ok(())
    }

    fn add_headers(&mut self, code: &Pending) -> Result<(), String> {
        let folders = [std::slice::from_ref(&code.beside), &self.folders].concat();
        for Mention { name, is_unconditional } in mentioned_headers(&code.text) {
            let (path, is_needed) = (as_path(&name), code.is_needed && is_unconditional);
            let holders: Vec<_> =
                folders.iter().filter(|folder| self.walker.walk(folder, &path).on_disk.is_file()).collect();
            for folder in &holders {
                self.add_file(folder, &path, is_needed && holders.len() == 1)?;
            }
            if !holders.is_empty() {
                continue;
            }
            let near_miss =
                folders.iter().find_map(|folder| Some((folder, spelling_on_disk(&folder.on_disk, &path)?)));
            if is_needed && self.knows_all_folders {
                let usual = "put it beside that file, or add its folder with `include_dir!`";
                let advice = near_miss.map_or(usual.to_owned(), |(_, actual)| case_advice(&actual));
                return Err(format!("cannot find `{name}`, which `{}` includes; {advice}", code.name));
            }
            // So that the runtime can name it, should the include turn out to be live.
            if let Some((folder, actual)) = near_miss {
                self.add_file(folder, &actual, false)?;
            }
        }
        Ok(())
    }
}

fn table_name() -> Ident {
    Ident::new("__CL_EMBEDDED_FILES", Span::call_site())
}

/// Code that was written on Windows may separate folders with backslashes.
fn as_path(name: &str) -> PathBuf {
    name.replace('\\', "/").into()
}
