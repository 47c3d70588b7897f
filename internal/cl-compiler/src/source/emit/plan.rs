//! What is settled about a program before any of it is written: its types, components, options and names.

use std::collections::BTreeSet;

use super::namespace;
use super::rust::{self, CalledBlock};
use super::spelling::Spelling;
use super::type_set::TypeSet;
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::source::describe::aliases::{Alias, AliasKind};
use crate::source::pipeline::Translated;
use crate::source::preprocess::review::{Reliance, Reliances};
use crate::source::{Options, Source};
use crate::types::Layout;
use crate::types::definition::integer_literal;
use crate::types::layout::Shape;

pub(super) struct Plan<'a> {
    pub source: &'a Source,
    pub device: &'a DeviceInfo,
    pub types: TypeSet,
    /// The program's own and those of its components.
    pub options: Options,
    /// `Material` for `Material_float`, where that leaves no doubt.
    pub bare_names: Vec<Alias>,
    /// The components' options that the program's own code does not see, since it has other uses for their
    /// names.
    pub shadowed_options: BTreeSet<String>,
    /// Its Rust kernels, and the C that they call.
    pub translated: &'a [Translated],
    pub extern_blocks: Vec<CalledBlock>,
    /// Whether any of its code is in C, which alone needs the options as macros.
    pub has_c: bool,
}

impl<'a> Plan<'a> {
    /// `supplied` names the extern structs that the program must define itself.
    pub fn new(
        source: &'a Source,
        translated: &'a [Translated],
        device: &'a DeviceInfo,
        supplied: BTreeSet<String>,
    ) -> Result<Self> {
        let forms = translated.iter().flat_map(|kernel| &kernel.forms);
        let used: Vec<Layout> = forms.flat_map(|form| form.needs.layouts.clone()).collect();
        let types = TypeSet::of(source.checked()?, &used, device, supplied)?;
        let extern_blocks = rust::called_blocks(translated, &source.fragments);
        let has_c = translated.is_empty()
            || translated.len() < source.kernels.len()
            || source.fragments.len() + extern_blocks.len() + types.components.len() > 0;
        let mut options = source.options.clone();
        types.components.iter().try_for_each(|component| options.merge(&component.source.options))?;
        let no_macros = Options::new("");
        let is_free = namespace::check(source, if has_c { &options } else { &no_macros }, &types)?;
        let own: Vec<&Layout> = source.aliases.iter().map(|alias| &alias.layout).collect();
        let bare_names = types.bare_names(&own).into_iter().filter(|(name, _)| is_free(name));
        let bare_names = bare_names
            .map(|(name, layout)| Alias {
                name: name.to_owned(),
                layout: layout.clone(),
                kind: AliasKind::Plain,
            })
            .collect();
        let shadowed_options = namespace::shadowed_options(source, &options);
        Ok(Self {
            source,
            device,
            types,
            options,
            bare_names,
            shadowed_options,
            translated,
            extern_blocks,
            has_c,
        })
    }

    pub fn spelling(&self) -> Spelling<'_> {
        let has_half_pointers = !self.source.aliases.iter().any(Alias::is_half);
        Spelling { names: &self.types.names, has_half_values: self.device.fp16, has_half_pointers }
    }

    /// The options that the text defines as macros.
    pub fn macros(&self) -> Vec<&str> {
        self.options.iter().filter(|_| self.has_c).map(|(name, _)| name).collect()
    }

    /// Whether it has C in a version that allows variables at program scope.
    pub fn may_share_variables(&self) -> bool {
        let is_newer =
            |flag: &str| flag.strip_prefix("-cl-std=").is_some_and(|name| !name.starts_with("CL1."));
        let flags = self.sources().flat_map(|source| &source.flags);
        self.has_c && flags.flat_map(|flags| flags.split_whitespace()).any(is_newer)
    }

    /// The components, then the program itself.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.types.components.iter().map(|component| &component.source).chain([self.source])
    }

    /// The macros that the user's code must not change: the options, and the values of enums.
    pub fn reliances(&self) -> Reliances {
        let mut reliances = Reliances::new();
        for (name, text, contributor) in self.options.contributions().filter(|_| self.has_c) {
            let claim = match text {
                Some(text) => format!("{contributor} sets the option `{name}` to `{text}`"),
                None => format!("{contributor} leaves the option `{name}` undefined"),
            };
            reliances.insert(name.to_owned(), Reliance { text: text.map(str::to_owned), claim });
        }
        for layout in &self.types.named {
            let Shape::Enum(description, _) = layout.0 else { continue };
            for value in description.values {
                let (path, name) = ((description.path)(), self.types.names.value(layout, value));
                let claim = format!("`{path}::{}` sets `{name}` to `{}`", value.rust_name, value.number);
                reliances.insert(name, Reliance { text: integer_literal(value.number).ok(), claim });
            }
        }
        reliances
    }

    pub fn check_features(&self) -> Result<()> {
        let mut aliases = self.sources().flat_map(|source| &source.aliases);
        let missing = if self.types.has_doubles && !self.device.fp64 {
            "f64 (cl_khr_fp64)"
        } else if !self.device.fp16 && aliases.any(|alias| alias.is_half() && alias.kind != AliasKind::Plain)
        {
            "f16 arithmetic (cl_khr_fp16)"
        } else if self.types.has_pointers && self.device.address_bits != 64 {
            "64-bit addresses"
        } else {
            return Ok(());
        };
        Err(self.device.unsupported(&self.source.label, missing))
    }
}
