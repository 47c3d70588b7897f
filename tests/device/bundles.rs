//! Programs compiled ahead of time.

use cl_runtime::{Bundle, Result};

use crate::disk_cache::{binaries_start, change_driver, reseal};
use crate::kernels::{Mark, run_mark};
use crate::support::{device, fails_with};

fn bundle_of(values: &[u32]) -> Result<Bundle> {
    let mut bundle = Bundle::new();
    values.iter().try_for_each(|value| bundle.add(device(), &Mark::default().with_value(*value)))?;
    Ok(bundle)
}

/// Loads a bundle as a new process would, and runs variants 1 and 2. Returns the usable binaries, the
/// bundle hits and the compiles.
fn run_with(bundle: &Bundle) -> (usize, u64, u64) {
    let device = device().separate();
    // SAFETY: these tests made the bundle, and any bytes that they changed are no program.
    let usable = unsafe { device.load_bundle(bundle) };
    (1..=2).for_each(|value| run_mark(&device, value));
    (usable, device.cache_stats().bundle_hits, device.cache_stats().compiles)
}

#[test]
fn a_bundle_serves_its_variants_and_the_rest_are_compiled() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut bundle) = (folder.path().join("my bündle"), bundle_of(&[1, 1])?);
    bundle.save(&file)?;
    assert_eq!(run_with(&Bundle::open(&file)?), (1, 1, 1));
    bundle.merge(&bundle_of(&[1, 2])?);
    assert_eq!(run_with(&Bundle::from_bytes(&bundle.to_bytes())?), (2, 2, 0));
    let absent = fails_with(Bundle::open(folder.path().join("absent")), &["absent"]);
    assert!(matches!(absent, cl_runtime::Error::File { io_kind: Some(std::io::ErrorKind::NotFound), .. }));
    std::fs::write(&file, "no bundle").unwrap();
    assert!(matches!(Bundle::open(&file), Err(cl_runtime::Error::File { io_kind: None, .. })));
    fails_with(bundle.save(folder.path().join("absent/file")), &["absent"]);
    Ok(())
}

#[test]
fn another_drivers_or_a_refused_binary_falls_back_to_source() -> Result<()> {
    let bytes = bundle_of(&[1])?.to_bytes();
    assert_eq!(run_with(&Bundle::from_bytes(&reseal(&bytes, |body| change_driver(body)))?), (0, 0, 2));
    let refused = reseal(&bytes, |body| {
        let start = binaries_start(body);
        body[start..].fill(b'?');
    });
    assert_eq!(run_with(&Bundle::from_bytes(&refused)?), (1, 0, 2));
    Ok(())
}
