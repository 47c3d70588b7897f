//! What identifies a compiled program outside this process.

use serde::{Deserialize, Serialize};

use crate::info::DeviceInfo;
use crate::source::Rendered;

/// All that a binary depends on. It is kept in parts, so that a miss can say which one changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Key {
    /// The hash of the generated source, which has every included file pasted into it.
    pub source: String,
    pub flags: String,
    pub platform: String,
    pub device: String,
    pub driver: String,
}

impl Key {
    pub fn new(rendered: &Rendered, device: &DeviceInfo) -> Self {
        let source = blake3::hash(rendered.text.as_str().as_bytes()).to_string();
        Self { source, flags: rendered.flags.clone(), ..Self::of_device(device) }
    }

    pub fn of_device(device: &DeviceInfo) -> Self {
        Self {
            source: String::new(),
            flags: String::new(),
            platform: format!("{}; {}", device.platform, device.platform_version),
            device: format!("{}; {}", device.name, device.device_version),
            driver: device.driver_version.clone(),
        }
    }

    pub fn is_for(&self, device: &DeviceInfo) -> bool {
        self.changes_from(&Self::of_device(device)).iter().all(|part| ["source", "flags"].contains(part))
    }

    fn parts(&self) -> [(&'static str, &str); 5] {
        let Self { source, flags, platform, device, driver } = self;
        [("source", source), ("flags", flags), ("platform", platform), ("device", device), ("driver", driver)]
    }

    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for (_, part) in self.parts() {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
        }
        hasher.finalize()
    }

    /// The names of the parts that differ.
    pub fn changes_from(&self, old: &Self) -> Vec<&'static str> {
        self.parts()
            .into_iter()
            .zip(old.parts())
            .filter(|(new, old)| new != old)
            .map(|(new, _)| new.0)
            .collect()
    }
}

/// A stored binary's description.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The program, or the variant with its options.
    pub program: String,
    pub key: Key,
}
