//! How a problem and its variants are named in a file, and when a stored trial still counts.

use super::format::{C_MARK, Measured, Problem, RUST_MARK, is_same_hash};
use super::store::short_hash;
use crate::cache::key::Key;
use crate::tune::report::results::Trial;
use crate::tune::search::candidates::Candidates;
use crate::variant::field::Field;
use crate::variant::text::family_name;
use crate::variant::{Variant, declared};

impl<V: Variant> Candidates<'_, V> {
    pub fn problem(&self, name: &str) -> Problem {
        let is_fixed = |field: &&Field<V>| self.axes.fields.iter().all(|axis| axis.name != field.name);
        let fixed = self.fields.iter().filter(is_fixed);
        let fixed: Vec<_> =
            fixed.map(|field| format!("{}={}", field.name, field.text(&self.axes.base))).collect();
        let Key { platform, device, driver, .. } = Key::of_device(self.device);
        Problem {
            family: family_name::<V>(),
            name: name.to_owned(),
            fixed: fixed.join(","),
            platform,
            device,
            driver,
        }
    }

    /// The hash of what the user wrote for the variant; empty if it has no source on this device.
    pub fn source_hash(&self, variant: &V) -> String {
        let identify = |constant| declared::describe(variant, self.device, constant)?.0.identity(self.device);
        let Ok(identity) = identify(false).or_else(|_| identify(true)) else { return String::new() };
        let parts: Vec<&str> = identity.parts.iter().map(String::as_str).collect();
        short_hash(&parts) + if identity.has_rust { RUST_MARK } else { C_MARK }
    }

    pub fn to_stored(&self, trial: &Trial<V>) -> Measured {
        let (options, source) = (trial.variant.to_string(), self.source_hash(&trial.variant));
        Measured { options, source, outcome: trial.outcome.clone() }
    }

    /// A stored trial, if its variant is still a candidate and its source is unchanged.
    pub fn revive(&self, stored: &Measured) -> Option<Trial<V>> {
        let variant = self.parse(&stored.options)?;
        is_same_hash(&self.source_hash(&variant), &stored.source)
            .then(|| Trial { variant, outcome: stored.outcome.clone() })
    }
}
