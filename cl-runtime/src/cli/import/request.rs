//! The arguments of `cl-runtime import`, each checked as it is read.

use std::fs;
use std::path::PathBuf;

use cl_syntax::lexer;
use cl_syntax::names::{is_identifier, split_word};

use crate::error::{Error, Result};

#[derive(Clone, clap::Args)]
pub struct Request {
    /// The OpenCL C files of one program, in order
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<String>,
    /// The name of the Rust struct that holds the options and launches the kernels
    #[arg(long)]
    pub name: String,
    /// The Rust file to write
    #[arg(long, value_name = "FILE.rs")]
    pub out: PathBuf,
    /// Define a macro; a number becomes an option with that default
    #[arg(short = 'D', value_name = "MACRO[=VALUE]", value_parser = Define::parse)]
    pub defines: Vec<Define>,
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    pub folders: Vec<String>,
    /// The program's other build options, such as -cl-std=CL2.0
    #[arg(last = true, value_name = "FLAG", value_parser = parse_flag)]
    pub flags: Vec<String>,
}

/// One `-D`.
#[derive(Clone)]
pub struct Define {
    pub name: String,
    /// With their parentheses. Empty unless it is a macro like a function.
    pub parameters: String,
    pub value: Option<String>,
}

impl Request {
    /// Checks the paths, and keeps only the last `-D` of each name, as a compiler does.
    pub fn checked(&self) -> Result<Self> {
        for file in &self.files {
            if !fs::metadata(file).map_err(|error| Error::io(file, error))?.is_file() {
                return Err(Error::file(file, "it is not a file"));
            }
            if file.contains(['"', '\n', '\r']) {
                return Err(Error::file(file, "C cannot include a path with a quote or a line break in it"));
            }
        }
        for folder in &self.folders {
            fs::read_dir(folder).map_err(|error| Error::io(folder, error))?;
        }
        let mut defines: Vec<Define> = Vec::new();
        for define in &self.defines {
            defines.retain(|earlier| earlier.name != define.name);
            defines.push(define.clone());
        }
        Ok(Self { defines, ..self.clone() })
    }
}

impl Define {
    fn parse(text: &str) -> Result<Self, String> {
        let (head, value) = text.split_once('=').map_or((text, None), |(head, value)| (head, Some(value)));
        let (name, parameters) = split_word(head);
        let is_list = parameters.starts_with('(') && parameters.ends_with(')');
        if !is_identifier(name) || !(parameters.is_empty() || is_list) || text.contains(['\n', '\r']) {
            return Err("expected one line such as FAST, WIDTH=16 or 'SQUARE(x)=((x)*(x))'".to_owned());
        }
        // The name goes first, since a value may start with the `#` that quotes a parameter.
        lexer::macro_text(text)?;
        Ok(Self {
            name: name.into(),
            parameters: parameters.into(),
            value: value.map(|value| value.trim().into()),
        })
    }

    pub fn directive(&self) -> String {
        format!("#define {}{} {}", self.name, self.parameters, self.value.as_deref().unwrap_or("1"))
    }
}

fn parse_flag(flag: &str) -> Result<String, String> {
    if ["-D", "-U", "-I", "-i"].iter().any(|start| flag.starts_with(start)) {
        Err("macros and folders go before the `--`, as -D and -I".to_owned())
    } else if flag.contains(char::is_whitespace) {
        Err("give each flag as an argument of its own".to_owned())
    } else {
        Ok(flag.to_owned())
    }
}
