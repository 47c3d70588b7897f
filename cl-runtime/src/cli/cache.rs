//! `cl-runtime cache`.

use std::path::Path;
use std::time::UNIX_EPOCH;

use clap::Subcommand;
use serde_json::{Value, json};

use super::programs::{device_name, record_json};
use super::report::{Report, age, parse_size, size, table};
use crate::cache::container::peek;
use crate::cache::disk::{Disk, OwnFile};
use crate::cache::key::Record;
use crate::error::{Error, Result};

/// Enough of an id to tell entries apart.
const SHORT_ID: usize = 12;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the entries, most recently used first
    List,
    /// Show the cache's folder and size, or one entry
    Show {
        /// The start of an entry's id
        id: Option<String>,
    },
    /// Check every entry's checksum, and fail if one is damaged
    Verify,
    /// Remove the least recently used entries until the rest fit
    Prune {
        /// The room to fit in, such as 500M
        #[arg(long, default_value = "1GiB", value_parser = parse_size, value_name = "SIZE")]
        max_size: u64,
    },
    /// Remove every compiled program; tuning results stay
    Clear,
}

impl Command {
    pub fn run(&self, directory: &Path) -> Result<Report> {
        let disk = Disk::new(directory);
        let failed = |error| Error::io(disk.folder(), error);
        let entries = || disk.entries().map_err(failed);
        Ok(match self {
            Self::List => list(&entries()?),
            Self::Show { id: None } => summary(directory, &entries()?),
            Self::Show { id: Some(wanted) } => show(&entries()?, wanted)?,
            Self::Verify => verify(&entries()?),
            Self::Prune { max_size } => removed(&disk.prune(*max_size).map_err(failed)?),
            Self::Clear => removed(&disk.prune(0).map_err(failed)?),
        })
    }
}

/// The hash of the entry's key, which is the end of its file's name.
fn id(entry: &OwnFile) -> String {
    let stem = entry.path.file_stem().unwrap_or_default().to_string_lossy();
    stem.rsplit('-').next().unwrap_or_default().to_owned()
}

fn total(entries: &[OwnFile]) -> u64 {
    entries.iter().map(|entry| entry.bytes).sum()
}

fn count(entries: usize) -> String {
    format!("{entries} {}", if entries == 1 { "entry" } else { "entries" })
}

fn entry_json(entry: &OwnFile, record: Option<&Record>) -> Value {
    let mut object = record.map_or(json!({}), record_json);
    object["id"] = json!(id(entry));
    object["path"] = json!(entry.path.to_string_lossy());
    object["bytes"] = json!(entry.bytes);
    object["last_used"] = json!(entry.last_used.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs());
    object
}

fn list(entries: &[OwnFile]) -> Report {
    let mut rows = vec![["ID", "SIZE", "USED", "DEVICE", "PROGRAM"].map(str::to_owned)];
    let mut objects = Vec::new();
    for entry in entries.iter().rev() {
        let record = peek(&entry.path);
        let [device, program] =
            record.as_ref().map_or([String::new(), "(unreadable)".to_owned()], |record| {
                [device_name(record), record.program.clone()]
            });
        rows.push([
            id(entry)[..SHORT_ID].to_owned(),
            size(entry.bytes),
            age(entry.last_used),
            device,
            program,
        ]);
        objects.push(entry_json(entry, record.as_ref()));
    }
    Report::new(
        if entries.is_empty() { "the cache is empty".to_owned() } else { table(rows) },
        json!(objects),
    )
}

fn summary(directory: &Path, entries: &[OwnFile]) -> Report {
    Report::new(
        format!("{}: {}, {}", directory.display(), count(entries.len()), size(total(entries))),
        json!(
            { "directory": directory.to_string_lossy(), "entries": entries.len(), "bytes": total(entries) }
        ),
    )
}

fn show(entries: &[OwnFile], wanted: &str) -> Result<Report> {
    let matches: Vec<_> = entries.iter().filter(|entry| id(entry).starts_with(wanted)).collect();
    let [entry] = matches[..] else {
        let problem =
            format!("{} entries have an id that starts so; see `cl-runtime cache list`", matches.len());
        return Err(Error::argument(format_args!("`{wanted}`"), problem));
    };
    let stored = Disk::read(&entry.path).map_err(|problem| Error::file(&entry.path, problem))?;
    let Record { program, key } = stored.record.clone();
    let rows = [
        ("program", program),
        ("platform", key.platform),
        ("device", key.device),
        ("driver", key.driver),
        ("flags", key.flags),
        ("environment", key.environment.replace('\n', " ")),
        ("source hash", key.source),
        ("size", size(entry.bytes)),
        ("used", age(entry.last_used)),
        ("file", entry.path.display().to_string()),
    ];
    let text = table(rows.map(|(name, value)| [name.to_owned(), value]));
    Ok(Report::new(text, entry_json(entry, Some(&stored.record))))
}

fn verify(entries: &[OwnFile]) -> Report {
    let (mut text, mut damaged) = (String::new(), Vec::new());
    for entry in entries {
        // Another process may have pruned it meanwhile.
        if let Some(problem) = Disk::read(&entry.path).err().filter(|_| entry.path.exists()) {
            text += &format!("{}: {problem}\n", entry.path.display());
            damaged
                .push(json!({ "id": id(entry), "path": entry.path.to_string_lossy(), "problem": problem }));
        }
    }
    text += &format!("{} checked, {} unusable", count(entries.len()), damaged.len());
    let found_fault = !damaged.is_empty();
    if found_fault {
        text += "; each is rebuilt when it is next needed";
    }
    Report { found_fault, ..Report::new(text, json!({ "checked": entries.len(), "damaged": damaged })) }
}

fn removed(entries: &[OwnFile]) -> Report {
    Report::new(
        format!("removed {}, {}", count(entries.len()), size(total(entries))),
        json!({ "removed": entries.len(), "bytes": total(entries) }),
    )
}
