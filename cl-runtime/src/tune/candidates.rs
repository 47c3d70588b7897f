//! The variants that one tuner chooses among: as points for the search, and as text for the file.

use super::file::{Measured, Problem};
use super::report::Trial;
use super::store::short_hash;
use crate::cache::key::Key;
use crate::error::{Error, Result, suggestion};
use crate::info::DeviceInfo;
use crate::source::Reading;
use crate::variant::field::{Axes, Field};
use crate::variant::text::family_name;
use crate::variant::{Variant, declared};

pub(super) struct Candidates<'a, V> {
    pub axes: Axes<V>,
    /// Every option, searched or not.
    fields: Vec<Field<V>>,
    device: &'a DeviceInfo,
    filter: &'a dyn Fn(&V) -> bool,
}

impl<'a, V: Variant> Candidates<'a, V> {
    pub fn new(
        device: &'a DeviceInfo,
        start: &V,
        fixed: &[String],
        filter: &'a dyn Fn(&V) -> bool,
    ) -> Result<Self> {
        let (fields, mut axes) = (V::__fields(), Axes::<V>::new());
        if let Some(unknown) = fixed.iter().find(|name| fields.iter().all(|field| field.name != *name)) {
            let advice = suggestion(unknown, fields.iter().map(|field| field.name));
            let problem = format!("`{}` has no option `{unknown}`; {advice}", V::NAME);
            return Err(Error::argument("`Tuner::fix`", problem));
        }
        axes.fields.retain(|field| fixed.iter().all(|name| name != field.name));
        axes.base = start.clone();
        Ok(Self { axes, fields, device, filter })
    }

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

    /// Whether the variant passes the filter, and `#[require]` in some form.
    pub fn admits(&self, variant: &V) -> bool {
        let holds =
            |constant| declared::settled(variant, &self.fields, constant).__require(self.device).is_ok();
        (holds(false) || holds(true)) && (self.filter)(variant)
    }

    /// `None` if one of its values is not listed, as the starting variant's may not be.
    pub fn point_of(&self, variant: &V) -> Option<Vec<usize>> {
        self.axes.fields.iter().map(|field| field.choice_of(variant)).collect()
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

    /// The candidate with this text. So a file can only ever choose among what the program lists.
    pub fn parse<'t>(&self, options: &'t str) -> Option<V> {
        let mut variant = self.axes.base.clone();
        for field in &self.axes.fields {
            let value = |setting: &'t str| setting.strip_prefix(field.name)?.strip_prefix('=');
            field.parse(&mut variant, options.split(',').find_map(value)?).ok()?;
        }
        let is_listed = variant == self.axes.base || self.point_of(&variant).is_some();
        (is_listed && self.admits(&variant)).then_some(variant)
    }
}
