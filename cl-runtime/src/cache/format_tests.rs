//! Kept samples of each format version go on opening, and nothing damaged does.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::bundle::Bundle;
use super::container;
use super::disk::Disk;

const BUNDLE_V1: &[u8] = include_bytes!("../../tests/samples/v1.bundle");
const CACHE_V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/cache-v1");

#[test]
fn a_bundle_of_version_1_opens_whole() {
    let bundle = Bundle::from_bytes(BUNDLE_V1).unwrap();
    let programs = bundle.programs.iter().map(|stored| (&*stored.record.program, stored.binary.len()));
    assert_eq!(programs.collect::<Vec<_>>(), [("Mark(value=0)", 3140), ("Mark(value=1)", 3140)]);
    assert!(bundle.programs.iter().all(|stored| stored.record.key.device.starts_with("Oclgrind Simulator")));
}

#[test]
fn a_cache_of_version_1_serves_its_entries_by_key() {
    let disk = Disk::new(Path::new(CACHE_V1));
    for stored in Bundle::from_bytes(BUNDLE_V1).unwrap().programs {
        assert!(Disk::read(&disk.entry_path("Mark", &stored.record.key)) == Ok(stored));
    }
}

#[test]
fn a_newer_version_is_refused_by_its_number() {
    let newer = [&BUNDLE_V1[..8], &(container::VERSION + 1).to_le_bytes(), &BUNDLE_V1[12..]].concat();
    assert!(
        Bundle::from_bytes(&newer).unwrap_err().to_string().contains("version 2, but this release reads")
    );
}

fn damaged(good: &[u8], random: &mut Rng) -> Vec<u8> {
    // Half of the damage is to the header and the index.
    let reach = if random.bool() { good.len().min(400) } else { good.len() };
    let (mut bytes, at) = (good.to_vec(), random.usize(..reach));
    let end = random.usize(at + 1..=good.len().min(at + 64));
    match random.u8(..6) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes.truncate(at),
        2 => bytes[at..end].fill(0),
        3 => random.fill(&mut bytes[at..end]),
        4 => drop(bytes.drain(at..end)),
        _ => bytes.extend_from_within(at..end),
    }
    if bytes == good { damaged(good, random) } else { bytes }
}

/// These two calls are the only ways from a file to a driver.
#[test]
fn a_thousand_damaged_entries_and_bundles_are_all_refused() {
    let (mut random, file) = (Rng::with_seed(1), tempfile::NamedTempFile::new().unwrap());
    let stored = Bundle::from_bytes(BUNDLE_V1).unwrap().programs.remove(0);
    let (key, entry) = (stored.record.key.clone(), container::encode(&[stored]));
    let load = |bytes: &[u8]| fs::write(&file, bytes).map(|()| Disk::load(file.path(), &key)).unwrap();
    assert!(matches!(load(&entry), Ok(Some(_))));
    for round in 0..1000 {
        assert!(load(&damaged(&entry, &mut random)).is_err(), "entry {round}");
        assert!(Bundle::from_bytes(&damaged(BUNDLE_V1, &mut random)).is_err(), "bundle {round}");
    }
}

#[test]
fn nonsense_under_a_right_checksum_is_refused_or_accounts_for_every_byte() {
    let mut random = Rng::with_seed(2);
    for _ in 0..2000 {
        let body = damaged(&BUNDLE_V1[44..], &mut random);
        let bytes = [&BUNDLE_V1[..12], blake3::hash(&body).as_bytes(), &body].concat();
        if let Ok(programs) = container::decode(&bytes) {
            let binaries: Vec<u8> =
                programs.iter().flat_map(|stored| stored.binary.iter().copied()).collect();
            assert!(
                bytes.ends_with(&binaries)
                    && container::decode(&container::encode(&programs)) == Ok(programs)
            );
        }
    }
}
