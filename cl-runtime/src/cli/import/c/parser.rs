//! Parses the user's files as one program, as a 64-bit device with every extension would.

use std::path::PathBuf;

use super::interface::Interface;
pub use super::libclang::Bodies;
use super::libclang::{Complaint, Libclang};
use super::read;
use crate::cli::import::request::Request;
use crate::error::{Error, Result};

const ARGUMENTS: &str = "-x cl -target spir64-unknown-unknown -w -ferror-limit=0 -fno-spell-checking \
    -Xclang -finclude-default-header -cl-std=CL1.2";

pub struct Parser {
    libclang: Libclang,
    arguments: Vec<String>,
    defines: String,
    includes: String,
}

pub struct Parsed {
    pub interface: Interface,
    /// Each with its file and line. A device's own compiler may still accept the code.
    pub errors: Vec<String>,
    /// The files that were read, the given ones too.
    pub files: Vec<PathBuf>,
}

impl Parser {
    pub fn new(request: &Request) -> Result<Self> {
        let mut arguments: Vec<String> = ARGUMENTS.split_whitespace().map(str::to_owned).collect();
        let libclang = Libclang::load()?;
        arguments.extend(["-isystem".to_owned(), libclang.headers.to_string_lossy().into_owned()]);
        // The other flags change no declaration, and Clang would refuse those of other vendors.
        let matters = |flag: &&String| flag.starts_with("-cl-std=") || *flag == "-cl-fast-relaxed-math";
        arguments.extend(request.flags.iter().filter(matters).cloned());
        arguments.extend(request.folders.iter().flat_map(|folder| ["-I".to_owned(), folder.clone()]));
        Ok(Self {
            libclang,
            arguments,
            defines: request.defines.iter().map(|define| define.directive() + "\n").collect(),
            includes: request.files.iter().map(|file| format!("#include \"{file}\"\n")).collect(),
        })
    }

    /// `changes` are directives that go between the `-D`s and the code.
    pub fn parse(&self, changes: &str, bodies: Bodies) -> Result<Parsed> {
        let code = format!("{}{changes}\n{}", self.defines, self.includes);
        let unit = self.libclang.parse(&code, &self.arguments, bodies)?;
        let complaints = unit.complaints();
        // One with no file is about the flags.
        let stops = |complaint: &&Complaint| complaint.is_fatal || complaint.position.file.is_empty();
        if let Some(complaint) = complaints.iter().find(stops) {
            return Err(fatal(complaint));
        }
        // Clang goes on to find such a header beside the including file, and so does the runtime.
        let errors =
            complaints.iter().filter(|complaint| !complaint.message.contains("with <angled> include"));
        let errors = errors.map(|Complaint { position, message, .. }| format!("{position}: {message}"));
        Ok(Parsed {
            interface: read::interface(&unit, bodies),
            errors: errors.collect(),
            files: unit.included_files(),
        })
    }
}

fn fatal(Complaint { position, message, .. }: &Complaint) -> Error {
    if position.file.is_empty() {
        Error::argument("libclang", message)
    } else if message.ends_with("file not found") {
        Error::declaration(position, format!("{message}; add its folder with -I"))
    } else {
        Error::declaration(position, message)
    }
}
