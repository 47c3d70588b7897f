//! The keys that real drivers give to programs.
//!
//! Besides the source, a key has the compiler's flags, some of them added for one driver, and the device's
//! names. Only a real device shows those. The names differ between machines, so here they are checked by
//! their form.

use std::fs;

use cl_runtime::prelude::*;
use cl_runtime::{Bundle, Result};
use serde_json::{Value, json};

use crate::samples::{path, should_record};
use crate::stored::Stretch;
use crate::support::{device, offers};

/// Magic, version and checksum come before the length of a bundle's index.
const INDEX_LENGTH_OFFSET: usize = 8 + 4 + 32;

kernel_variant! {
    struct Plain;

    unsafe extern "OpenCL" {
        fn plain(out: &mut [u32]) { "out[0] = 1;" }
    }
}

kernel_variant! {
    #[flags("-DONE=1 -cl-std=CL1.1", " -cl-mad-enable ")]
    #[when(true, flags("-cl-mad-enable", "-D TWO=2"))]
    struct Flagged;

    unsafe extern "OpenCL" {
        fn flagged(out: &mut [u32]) { "out[0] = ONE + TWO;" }
    }
}

kernel_variant! {
    struct Pointing;

    unsafe extern "OpenCL" {
        fn pointing(out: DevicePtr<u32>, reach: Indirect) { "*out = 1;" }
    }
}

/// The key under which a bundle keeps the variant.
fn key_of(variant: &impl Variant) -> Result<Value> {
    let mut bundle = Bundle::new();
    bundle.add(device(), variant)?;
    let bytes = bundle.to_bytes();
    let (length, rest) = bytes[INDEX_LENGTH_OFFSET..].split_first_chunk().unwrap();
    let index: Value = serde_json::from_slice(&rest[..u64::from_le_bytes(*length) as usize]).unwrap();
    Ok(index[0]["key"].clone())
}

#[test]
fn source_and_flags_are_the_releases() -> Result<()> {
    let info = device().info();
    let driver = match (info.vendor, info.kind) {
        (Vendor::Pocl, DeviceKind::Cpu) => Some("pocl"),
        (Vendor::Intel, DeviceKind::Cpu) => Some("intel"),
        (Vendor::Oclgrind, _) => Some("oclgrind"),
        _ => None,
    };
    if !offers("released-keys", driver.is_some()) {
        return Ok(());
    }
    let keys = [
        ("plain", key_of(&Plain::default())?),
        ("flagged", key_of(&Flagged::default())?),
        ("pointing", key_of(&Pointing::default())?),
        ("stretch", key_of(&Stretch::<f32>::default())?),
    ];
    for (_, key) in &keys {
        assert_eq!(key["platform"], format!("{}; {}", info.platform, info.platform_version));
        assert_eq!(key["device"], format!("{}; {}", info.name, info.device_version));
        assert_eq!(key["driver"], info.driver_version);
    }

    let portable = |(name, key): (&str, Value)| (name.to_owned(), json!([key["source"], key["flags"]]));
    let today = Value::Object(keys.into_iter().map(portable).collect());
    let sample = path(&format!("keys/{}.json", driver.unwrap()));
    if should_record(&sample) {
        fs::write(&sample, format!("{today:#}\n")).unwrap();
    }
    assert_eq!(today, serde_json::from_slice::<Value>(&fs::read(sample).unwrap()).unwrap());
    Ok(())
}
