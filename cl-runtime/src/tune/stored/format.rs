//! The format of a file of tuning results: JSON with a version. docs/tuning.md describes its fields.

use std::io;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cache::files;
use crate::error::{Error, Result};
use crate::tune::report::results::{Outcome, milliseconds};

const FORMAT: &str = "cl-runtime tuning";
const VERSION: u64 = 1;

/// A hash of source ends in one of these, by whether the variant has Rust kernels. The first releases wrote
/// neither, which tells their results, that may need [migration](super::migration), from later ones.
pub(super) const RUST_MARK: &str = "-rust";
pub(super) const C_MARK: &str = "-c";

/// The hash of C is the same in every release, but for its mark.
pub(super) fn is_same_hash(first: &str, second: &str) -> bool {
    first.trim_end_matches(C_MARK) == second.trim_end_matches(C_MARK)
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

// An unknown field is refused, because rewriting the file would lose it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<Results> {
    format: String,
    version: u64,
    results: Results,
}

/// What was tuned, and where. A result applies only where all of it is equal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Problem {
    pub family: String,
    pub name: String,
    /// The options that were not searched.
    pub fixed: String,
    pub platform: String,
    pub device: String,
    pub driver: String,
}

impl Problem {
    /// The device without its version.
    pub fn device_name(&self) -> &str {
        self.device.split("; ").next().unwrap_or_default()
    }
}

/// One search, finished or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub problem: Problem,
    pub size: Vec<u64>,
    /// The hash of the starting variant's source.
    pub source: String,
    /// The tolerance and the second size.
    pub checks: String,
    pub winner: Option<Measured>,
    pub finished: bool,
    #[serde(rename = "search_ms", with = "in_milliseconds")]
    pub elapsed: Duration,
    /// The variant on the device now, once for each process that has started it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub running: Vec<String>,
    pub trials: Vec<Measured>,
}

impl Entry {
    pub fn is_same_search(&self, other: &Self) -> bool {
        self.is_same_task(other) && is_same_hash(&self.source, &other.source) && self.checks == other.checks
    }

    pub fn is_same_task(&self, other: &Self) -> bool {
        self.problem == other.problem && self.size == other.size
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Measured {
    pub options: String,
    /// The hash of this variant's own source: an edit may touch only some variants.
    pub source: String,
    #[serde(with = "StoredOutcome")]
    pub outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Outcome", rename_all = "snake_case")]
enum StoredOutcome {
    #[serde(rename = "ms", with = "in_milliseconds")]
    Timed(Duration),
    Wrong(String),
    Failed(String),
}

mod in_milliseconds {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::{Deserialize, Duration, milliseconds};

    /// Over thirty years, and far from overflowing when added to.
    const LONGEST: f64 = 1e12;

    pub fn serialize<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(milliseconds(*time))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        match f64::deserialize(deserializer)? {
            time @ 0.0..=LONGEST => Ok(Duration::from_nanos((time * 1e6).round() as u64)),
            other => Err(D::Error::custom(format_args!("{other:?} is not a time in milliseconds"))),
        }
    }
}

pub(super) fn encode(entries: &[Entry]) -> String {
    let contents = Contents { format: FORMAT.to_owned(), version: VERSION, results: entries };
    serde_json::to_string_pretty(&contents).expect("strings and numbers always serialise") + "\n"
}

/// The entries, oldest first, or what is wrong with the file.
pub(in crate::tune) fn decode(bytes: &[u8]) -> Result<Vec<Entry>, String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let damaged = |error| format!("it is damaged, or not a file of tuning results ({error})");
    match serde_json::from_slice(bytes).map_err(damaged)? {
        Header { format, .. } if format != FORMAT => Err("it is not a file of tuning results".to_owned()),
        Header { version: VERSION, .. } => {
            serde_json::from_slice(bytes).map(|contents: Contents<_>| contents.results).map_err(damaged)
        }
        Header { version, .. } => Err(format!(
            "it has format version {version}, but this release reads version {VERSION} and needs an upgrade"
        )),
    }
}

/// The entries of a file; none if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Vec<Entry>> {
    match files::read(path) {
        Ok(bytes) => decode(&bytes).map_err(|problem| {
            Error::file(path, format_args!("{problem}. It was left as it is; to start afresh, move it away"))
        }),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(Vec::new())
        }
        Err(error) => Err(Error::io(path, error)),
    }
}
