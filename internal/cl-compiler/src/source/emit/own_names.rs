//! What the descriptions alone say about the names in each part of a program.
//!
//! Every macro that is made here is for a clash that would otherwise be refused, so other programs get none.

use super::components::{Functions, function_macros};
use super::nearness::Nearness;
use super::parts::{Macros, Part};
use super::plan::Plan;
use crate::source::Source;
use crate::types::Layout;
use crate::types::layout::Shape;

impl Plan<'_> {
    /// The source that describes the part, and the component's type if it is one.
    fn described_by(&self, part: Part) -> (&Source, Option<&Layout>) {
        match part {
            Part::Component(index) => {
                let component = &self.types.components[index];
                (&component.source, Some(&component.layout))
            }
            _ => (self.source, None),
        }
    }

    pub(super) fn sets_option(&self, part: Part, name: &str) -> bool {
        let has_options = matches!(part, Part::Program | Part::Component(_));
        has_options && self.described_by(part).0.options.names().any(|own| own == name)
    }

    /// Whether generated code refers to what the part defines under this name.
    pub(super) fn must_keep_name(&self, part: Part, name: &str) -> bool {
        match part {
            Part::Component(index) => {
                let mut types = self.types.named.iter().filter_map(|layout| layout.as_structure());
                let is_extern = self.types.is_defined_by_code(&self.types.components[index].layout);
                is_extern
                    && types.any(|structure| {
                        structure.is_extern() && structure.name.rsplit(' ').next() == Some(name)
                    })
            }
            Part::Block(index) => self.extern_blocks[index].functions.contains(&name),
            Part::Program | Part::Snippets => true,
        }
    }

    /// The options that have the name of one of this type's fields.
    pub(super) fn options_hidden_from(&self, layout: &Layout) -> Macros {
        let fields = layout.as_structure().into_iter().flat_map(|structure| &structure.fields);
        let clashing = fields.filter(|field| self.has_c && self.options.get(&field.name).is_some());
        clashing.map(|field| (field.name.clone(), None)).collect()
    }

    /// The macros that give the part its own meaning of each name that several types have, or that is an
    /// option too.
    pub(super) fn own_names(&self, part: Part, functions: &Functions) -> Macros {
        let hidden = self.shadowed_options.iter().filter(|_| part == Part::Program);
        let mut macros: Macros = hidden.map(|name| (name.clone(), None)).collect();
        if !self.types.names.has_renamed_any() || !self.has_c {
            return macros;
        }
        let (source, own) = self.described_by(part);
        let (nearness, names) = (Nearness::of(source, own), &self.types.names);
        let bare_name = |layout: &Layout| Some(layout.as_structure()?.rust.as_ref()?.bare_name.to_owned());
        let mut meanings = nearness.meanings(|layout| Some(layout.to_string()));
        meanings.extend(
            nearness.meanings(bare_name).into_iter().filter(|(name, layout)| *name != layout.to_string()),
        );
        meanings.retain(|(name, layout)| {
            names.is_renamed(layout) && source.aliases.iter().all(|alias| alias.name != *name)
        });
        for (name, layout) in meanings {
            if let Shape::Enum(description, _) = layout.0 {
                let values = description.values.iter();
                macros.extend(values.map(|value| {
                    (value.c_name.to_owned(), Some(format!(" {}", names.value(layout, value))))
                }));
            }
            if let Some(functions) = functions.get(&names.prefix(layout)) {
                let renamed = function_macros(&name, layout, functions, self.spelling());
                macros.extend(renamed.into_iter().map(|(name, text)| (name, Some(text))));
            }
            macros.push((name, Some(format!(" {}", names.of(layout)))));
        }
        macros
    }
}
