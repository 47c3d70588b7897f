//! The `cl-runtime` command line.
//!
//! Each command returns a `Report` with its text and its JSON, and only `main` prints, so the two forms
//! cannot drift apart.

mod cache;
mod devices;
mod import;
mod programs;
mod report;
mod tuning;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use report::Report;

use crate::cache::CacheConfig;
use crate::error::{Error, Result};

/// Imports OpenCL C, shows devices, and looks after what cl-runtime stores.
#[derive(Parser)]
#[command(name = "cl-runtime", version)]
struct Arguments {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// The cache folder [default: CL_RUNTIME_CACHE_DIR, or cl-runtime in the user's cache folder]
    #[arg(long, global = true, value_name = "FOLDER")]
    cache_dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the devices, with their limits and capabilities
    Devices,
    /// Write the Rust declarations for existing OpenCL C
    Import(import::Request),
    /// The compiled programs on disk
    #[command(subcommand)]
    Cache(cache::Command),
    /// Files of programs compiled ahead of time
    #[command(subcommand)]
    Bundle(BundleCommand),
    /// The tuner's stored results
    #[command(subcommand)]
    Tuning(tuning::Command),
}

#[derive(Subcommand)]
enum BundleCommand {
    /// Check a bundle, and list its programs
    Show { file: PathBuf },
}

impl Arguments {
    fn run(&self) -> Result<Report> {
        match &self.command {
            Command::Devices => devices::list(),
            Command::Import(request) => import::run(request),
            Command::Cache(command) => command.run(&self.directory()?),
            Command::Bundle(BundleCommand::Show { file }) => programs::show_bundle(file),
            Command::Tuning(command) => command.run(|| self.directory()),
        }
    }

    fn directory(&self) -> Result<PathBuf> {
        self.cache_dir.clone().or_else(|| CacheConfig::default().directory).ok_or_else(|| {
            Error::argument("the cache", "it is off, or there is no home folder; name one with --cache-dir")
        })
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let printed = match arguments.run() {
        Ok(report) => {
            for warning in report.warnings.iter().filter(|_| !arguments.json) {
                _ = writeln!(io::stderr(), "warning: {warning}");
            }
            let text = if arguments.json { format!("{:#}", report.json) } else { report.text };
            writeln!(io::stdout(), "{text}").map(|()| report.found_fault)
        }
        Err(error) if arguments.json => {
            writeln!(io::stdout(), "{:#}", serde_json::json!({ "error": error.to_string() })).map(|()| true)
        }
        Err(error) => writeln!(io::stderr(), "error: {error}").map(|()| true),
    };
    match printed {
        Ok(has_failed) => ExitCode::from(u8::from(has_failed)),
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: cannot print: {error}");
            ExitCode::FAILURE
        }
    }
}
