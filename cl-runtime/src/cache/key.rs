//! What identifies a compiled program outside this process.
//!
//! Stored files outlive releases, so the digest that names an entry never changes for a build that has not.
//! Parts that were added later are absent from older files: they count only where both sides have them, or,
//! like `environment`, are empty in the ordinary case.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::backend::{Active, Backend};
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
    /// The driver's variables that change a build, as `NAME=value` lines.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub environment: String,
    /// The hash of the device's extensions, each of which is a macro in the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extensions: Option<String>,
    /// For a CPU, the host's optional instructions. Virtual machines may share a name and differ in these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// The hash of the user's files and lines, where the binary names them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub places: Option<String>,
}

impl Key {
    pub fn new(rendered: &Rendered, device: &DeviceInfo) -> Self {
        Self {
            source: hash(rendered.text.as_str()),
            flags: rendered.flags.clone(),
            places: Active::places_in_binary(rendered, device).map(|text| hash(&text)),
            ..Self::of_device(device)
        }
    }

    pub fn of_device(device: &DeviceInfo) -> Self {
        let mut extensions = device.extensions.clone();
        extensions.sort();
        Self {
            source: String::new(),
            flags: String::new(),
            platform: format!("{}; {}", device.platform, device.platform_version),
            device: format!("{}; {}", device.name, device.device_version),
            driver: device.driver_version.clone(),
            environment: build_environment(device, std::env::vars_os()),
            extensions: Some(hash(&extensions.join(" "))),
            instructions: device.is_cpu().then(host_instructions),
            places: None,
        }
    }

    /// Whether a binary that was stored under `stored` is the one that this key asks for.
    pub fn accepts(&self, stored: &Self) -> bool {
        self.changes_from(stored).is_empty()
    }

    /// Whether it is for the same device as `other`, whatever the program.
    pub fn has_device_of(&self, other: &Self) -> bool {
        self.changes_from(other).iter().all(|part| ["source", "flags", "places"].contains(part))
    }

    pub fn digest(&self) -> blake3::Hash {
        let environment = Some(&self.environment).filter(|text| !text.is_empty());
        let mut hasher = blake3::Hasher::new();
        for part in [&self.source, &self.flags, &self.platform, &self.device, &self.driver]
            .into_iter()
            .chain(environment)
        {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
        }
        hasher.finalize()
    }

    /// The names of the parts that differ.
    pub fn changes_from(&self, old: &Self) -> Vec<&'static str> {
        let both_known_and_differ =
            |new: &Option<String>, old: &Option<String>| new.is_some() && old.is_some() && new != old;
        let parts = [
            ("source", self.source != old.source),
            ("flags", self.flags != old.flags),
            ("platform", self.platform != old.platform),
            ("device", self.device != old.device),
            ("driver", self.driver != old.driver),
            ("environment", self.environment != old.environment),
            ("extensions", both_known_and_differ(&self.extensions, &old.extensions)),
            ("instructions", both_known_and_differ(&self.instructions, &old.instructions)),
            // Other source has other places, which is not worth saying.
            ("places", self.source == old.source && both_known_and_differ(&self.places, &old.places)),
        ];
        parts.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect()
    }
}

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_string()
}

/// Those that a driver's compiler may use, by name.
fn host_instructions() -> String {
    #[allow(unused_macros, reason = "other processors have no list")]
    macro_rules! detected {
        ($has:ident: $($name:tt)*) => { [$(($name, std::arch::$has!($name))),*] };
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let known = detected!(is_x86_feature_detected:
        "ssse3" "sse4.1" "sse4.2" "popcnt" "lzcnt" "movbe" "bmi1" "bmi2" "f16c" "fma" "avx" "avx2" "avxvnni"
        "gfni" "avx512f" "avx512vl" "avx512bw" "avx512dq" "avx512cd" "avx512vbmi" "avx512vnni" "avx512bf16"
        "avx512fp16");
    #[cfg(target_arch = "aarch64")]
    let known = detected!(is_aarch64_feature_detected: "lse" "fp16" "dotprod" "i8mm" "bf16" "sve" "sve2");
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let known: [(&str, bool); 0] = [];
    known.iter().filter(|(_, is_there)| *is_there).map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

fn build_environment(device: &DeviceInfo, variables: impl Iterator<Item = (OsString, OsString)>) -> String {
    let starts = device.driver_quirks().build_variables;
    // Windows ignores the case of a variable's name.
    let has_start = |name: &str, start: &str| {
        name.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
    };
    let mut lines: Vec<String> = variables
        .filter(|(name, _)| {
            name.to_str().is_some_and(|name| starts.iter().any(|start| has_start(name, start)))
        })
        .map(|(name, value)| format!("{}={}", name.display(), value.display()))
        .collect();
    lines.sort();
    lines.join("\n")
}

/// A stored binary's description.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The program, or the variant with its options.
    pub program: String,
    pub key: Key,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::info::{DeviceKind, Vendor};

    #[test]
    fn other_extensions_miss_but_an_entry_that_names_none_serves() {
        let with = |names: &[&str]| {
            let extensions = names.iter().map(|name| (*name).to_owned()).collect();
            let mut device = DeviceInfo::default();
            (device.vendor, device.extensions) = (Vendor::Nvidia, extensions);
            Key::of_device(&device)
        };
        let key = with(&["cl_khr_fp64", "cl_khr_icd"]);
        assert!(key.accepts(&with(&["cl_khr_icd", "cl_khr_fp64"])));
        assert_eq!(key.changes_from(&with(&["cl_khr_icd"])), ["extensions"]);
        assert!(!key.has_device_of(&with(&[])));

        let older = Key { extensions: None, ..key.clone() };
        assert!(key.accepts(&older) && key.digest() == older.digest());
        let altered = Key { environment: "SOME_FLAGS=-O0".to_owned(), ..key };
        assert!(!altered.accepts(&older) && altered.digest() != older.digest());
    }

    #[test]
    fn a_cpu_of_the_same_name_with_other_instructions_misses() {
        let mut device = DeviceInfo::default();
        device.kind = DeviceKind::Cpu;
        let key = Key::of_device(&device);
        let stored =
            |instructions: Option<&str>| Key { instructions: instructions.map(str::to_owned), ..key.clone() };
        assert_eq!(key.changes_from(&stored(Some("some that this host lacks"))), ["instructions"]);
        assert!(key.accepts(&stored(None)) && key.digest() == stored(None).digest());
    }

    #[test]
    fn only_the_drivers_own_build_variables_count() {
        let set = [
            "POCL_DEBUG",
            "POCL_EXTRA_BUILD_FLAGS",
            "AMD_OCL_BUILD_OPTIONS_APPEND",
            "IGC_ForceOCLSIMDWidth",
            "PATH",
        ];
        let counted = |vendor| {
            let variables = set.into_iter().map(|name| (name.into(), "1".into()));
            let mut device = DeviceInfo::default();
            device.vendor = vendor;
            build_environment(&device, variables)
        };
        assert_eq!(
            [Vendor::Pocl, Vendor::Amd, Vendor::Intel, Vendor::Nvidia].map(counted),
            ["POCL_EXTRA_BUILD_FLAGS=1", "AMD_OCL_BUILD_OPTIONS_APPEND=1", "IGC_ForceOCLSIMDWidth=1", ""]
        );
    }
}
