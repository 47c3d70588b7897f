//! The variants that one tuner chooses among: the listed values of the searched options, less those ruled
//! out.

use crate::error::{Error, Result, suggestion};
use crate::info::DeviceInfo;
use crate::tune::same::is_same;
use crate::variant::field::{Axes, Field};
use crate::variant::{Variant, declared};

pub(in crate::tune) struct Candidates<'a, V> {
    pub axes: Axes<V>,
    /// Every option, searched or not.
    pub fields: Vec<Field<V>>,
    pub device: &'a DeviceInfo,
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

    /// The candidate with this text. So a file can only ever choose among what the program lists.
    pub fn parse<'t>(&self, options: &'t str) -> Option<V> {
        let mut variant = self.axes.base.clone();
        for field in &self.axes.fields {
            let value = |setting: &'t str| setting.strip_prefix(field.name)?.strip_prefix('=');
            field.parse(&mut variant, options.split(',').find_map(value)?).ok()?;
        }
        let is_listed = is_same(&variant, &self.axes.base) || self.point_of(&variant).is_some();
        (is_listed && self.admits(&variant)).then_some(variant)
    }
}
