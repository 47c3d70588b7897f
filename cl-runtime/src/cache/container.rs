//! The file format of cache entries and bundles: binaries with their records, under one checksum.
//!
//! | Bytes | Holds |
//! | --- | --- |
//! | 8 | `CLRTPROG` |
//! | 4 | the format's version, little-endian |
//! | 32 | the BLAKE3 hash of all that follows |
//! | 8 | the length of the index, little-endian |
//! | | the index: a JSON array of `{"program", "key", "bytes"}` |
//! | | the binaries, in the index's order |

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::key::Record;

const MAGIC: &[u8; 8] = b"CLRTPROG";
pub(crate) const VERSION: u32 = 1;
const HEADER_LEN: usize = 8 + 4 + 32 + 8;

#[derive(Clone, PartialEq)]
pub(crate) struct Stored {
    pub record: Record,
    pub binary: Arc<[u8]>,
}

#[derive(Serialize, Deserialize)]
struct IndexEntry {
    #[serde(flatten)]
    record: Record,
    bytes: usize,
}

pub(crate) fn encode(programs: &[Stored]) -> Vec<u8> {
    let index = programs
        .iter()
        .map(|stored| IndexEntry { record: stored.record.clone(), bytes: stored.binary.len() });
    let index = serde_json::to_vec(&index.collect::<Vec<_>>()).expect("strings and numbers always serialise");
    let mut body = [&(index.len() as u64).to_le_bytes(), &index[..]].concat();
    programs.iter().for_each(|stored| body.extend_from_slice(&stored.binary));
    [MAGIC, &VERSION.to_le_bytes()[..], blake3::hash(&body).as_bytes(), &body].concat()
}

/// The programs in a file's bytes, or what is wrong with them. Nothing unchecked is returned.
pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<Stored>, String> {
    const DAMAGED: &str = "it is damaged: its checksum does not match";
    let rest = bytes.strip_prefix(MAGIC).ok_or("it is not a file of compiled OpenCL programs")?;
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let (checksum, body) = rest.split_first_chunk::<32>().ok_or(DAMAGED)?;
    match u32::from_le_bytes(*version) {
        VERSION if blake3::hash(body) == *checksum => {
            split(body).ok_or_else(|| "its index is malformed".to_owned())
        }
        VERSION => Err(DAMAGED.to_owned()),
        other => Err(format!(
            "it has format version {other}, but this release reads up to {VERSION}; upgrade cl-runtime"
        )),
    }
}

fn split(body: &[u8]) -> Option<Vec<Stored>> {
    let (index_len, rest) = body.split_first_chunk()?;
    let (index, mut binaries) = rest.split_at_checked(u64::from_le_bytes(*index_len).try_into().ok()?)?;
    let mut programs = Vec::new();
    for IndexEntry { record, bytes } in serde_json::from_slice::<Vec<IndexEntry>>(index).ok()? {
        let binary = binaries.split_off(..bytes).filter(|binary| !binary.is_empty())?;
        programs.push(Stored { record, binary: binary.into() });
    }
    binaries.is_empty().then_some(programs)
}

/// The first record of a file, unchecked, without reading its binary.
pub(crate) fn peek(path: &Path) -> Option<Record> {
    let mut file = io::BufReader::new(std::fs::File::open(path).ok()?);
    let mut header = [0; HEADER_LEN];
    file.read_exact(&mut header).ok().filter(|()| header.starts_with(MAGIC))?;
    let index = file.take(u64::from_le_bytes(*header.last_chunk()?));
    Some(serde_json::from_reader::<_, Vec<IndexEntry>>(index).ok()?.into_iter().next()?.record)
}
