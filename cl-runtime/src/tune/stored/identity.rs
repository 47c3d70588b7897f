//! How a problem and its variants are named in a file, and when a stored trial still counts.

use super::format::{Measured, Problem};
use super::store::short_hash;
use crate::cache::key::Key;
use crate::source::Reading;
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

    /// The hash of the variant's source and flags; empty if it has none on this device.
    pub fn source_hash(&self, variant: &V) -> String {
        let render = |constant| {
            declared::describe(variant, self.device, constant)?.rendered(self.device, Reading::Embedded)
        };
        let rendered = render(false).or_else(|_| render(true));
        rendered.map(|rendered| short_hash(&[rendered.text.as_str(), &rendered.flags])).unwrap_or_default()
    }

    pub fn to_stored(&self, trial: &Trial<V>) -> Measured {
        let (options, source) = (trial.variant.to_string(), self.source_hash(&trial.variant));
        Measured { options, source, outcome: trial.outcome.clone() }
    }

    /// A stored trial, if its variant is still a candidate and its source is unchanged.
    pub fn revive(&self, stored: &Measured) -> Option<Trial<V>> {
        let variant = self.parse(&stored.options)?;
        (self.source_hash(&variant) == stored.source)
            .then(|| Trial { variant, outcome: stored.outcome.clone() })
    }
}
