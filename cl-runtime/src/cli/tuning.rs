//! `cl-runtime tuning`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::report::{Report, table};
use crate::error::{Error, Result};
use crate::tune::stored::format::Entry;
use crate::tune::stored::store::{self, Store};
use crate::tune::{Outcome, size};

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the searches, with their winners
    List(Selection),
    /// Remove the searches; a file that cannot be read stays
    Clear(Selection),
}

#[derive(Args)]
pub(super) struct Selection {
    // As a doc comment, rustdoc would take the brackets for HTML.
    #[arg(help = "Only this family, such as Gemm or 'Gemm<f32>'")]
    family: Option<String>,
    /// A file of results, instead of the cache folder
    #[arg(long)]
    file: Option<PathBuf>,
}

impl Selection {
    fn has(&self, entry: &Entry) -> bool {
        let family = entry.problem.family.as_str();
        self.family
            .as_deref()
            .is_none_or(|wanted| family == wanted || family.split('<').next() == Some(wanted))
    }

    fn files(&self, cache: impl FnOnce() -> Result<PathBuf>) -> Result<Vec<PathBuf>> {
        if let Some(file) = &self.file {
            return fs::metadata(file).map(|_| vec![file.clone()]).map_err(|error| Error::io(file, error));
        }
        let folder = store::folder(&cache()?);
        let listing = match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing.map_err(|error| Error::io(&folder, error))?,
        };
        let is_results = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "json");
        let mut files: Vec<_> = listing.flatten().map(|file| file.path()).filter(is_results).collect();
        files.sort();
        Ok(files)
    }
}

impl Command {
    pub fn run(&self, cache: impl FnOnce() -> Result<PathBuf>) -> Result<Report> {
        let (Self::List(selection) | Self::Clear(selection)) = self;
        let (mut found, mut unreadable) = (Vec::new(), Vec::new());
        for path in selection.files(cache)? {
            match self.visit(&path, selection) {
                Ok(entries) => found.extend(entries.into_iter().map(|entry| (path.clone(), entry))),
                Err(error) => unreadable.push(error.to_string()),
            }
        }
        let (text, mut json) = match self {
            Self::List(_) => {
                (listing(&found), json!({ "results": found.iter().map(entry_json).collect::<Value>() }))
            }
            Self::Clear(_) => {
                let noun = if found.len() == 1 { "search" } else { "searches" };
                (format!("removed {} {noun}", found.len()), json!({ "removed": found.len() }))
            }
        };
        json["errors"] = json!(unreadable);
        let text = unreadable.iter().fold(text, |text, problem| format!("{text}\nerror: {problem}"));
        Ok(Report { found_fault: !unreadable.is_empty(), ..Report::new(text, json) })
    }

    /// The file's selected entries, which `clear` also removes.
    fn visit(&self, path: &Path, selection: &Selection) -> Result<Vec<Entry>> {
        let mut store = Store::at(path);
        store.is_removed_when_empty = selection.file.is_none();
        let mut selected: Vec<_> = store.read()?.into_iter().filter(|entry| selection.has(entry)).collect();
        if matches!(self, Self::Clear(_)) && !selected.is_empty() {
            store.update(|entries| {
                selected = entries.extract_if(.., |entry| selection.has(entry)).collect()
            })?;
        }
        Ok(selected)
    }
}

fn winner(entry: &Entry) -> Option<(&str, std::time::Duration)> {
    let winner = entry.winner.as_ref()?;
    let Outcome::Timed(time) = winner.outcome else { return None };
    Some((&winner.options, time))
}

fn listing(found: &[(PathBuf, Entry)]) -> String {
    if found.is_empty() {
        return "there are no tuning results".to_owned();
    }
    let header = ["FAMILY", "SIZE", "DEVICE", "SOURCE", "TRIALS", "TIME", "WINNER"].map(str::to_owned);
    let rows = found.iter().map(|(_, entry)| {
        let (problem, winner) = (&entry.problem, winner(entry));
        [
            format!("{} {}", problem.family, problem.name).trim_end().to_owned(),
            size::text(&entry.size),
            problem.device_name().to_owned(),
            entry.source.chars().take(8).collect(),
            format!("{}{}", entry.trials.len(), if entry.finished { "" } else { ", unfinished" }),
            winner.map(|(_, time)| format!("{time:.3?}")).unwrap_or_default(),
            winner.map(|(options, _)| options.to_owned()).unwrap_or_default(),
        ]
    });
    table(std::iter::once(header).chain(rows))
}

fn entry_json((path, entry): &(PathBuf, Entry)) -> Value {
    let mut object = json!(entry.problem);
    object["path"] = json!(path.to_string_lossy());
    object["size"] = json!(entry.size);
    object["source_hash"] = json!(entry.source);
    object["trials"] = json!(entry.trials.len());
    object["finished"] = json!(entry.finished);
    object["winner"] = json!(winner(entry).map(|(options, _)| options));
    object["ms"] = json!(winner(entry).map(|(_, time)| time.as_nanos() as f64 / 1e6));
    object
}
