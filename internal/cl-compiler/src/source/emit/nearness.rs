//! Which types the author of one part of a program knows of, and so may mean by a name.
//!
//! Those that the part names itself come first, then their fields' types, and so on. What comes in through a
//! type parameter is someone else's choice, and comes last.

use std::collections::{HashSet, VecDeque};

use crate::source::Source;
use crate::types::Layout;
use crate::types::layout::Shape;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_through_parameter: bool,
    fields: usize,
}

pub(super) struct Nearness(Vec<(Layout, Distance)>);

impl Nearness {
    /// `own` is the component's own type, if `source` is a component's.
    pub fn of(source: &Source, own: Option<&Layout>) -> Self {
        let parameters: Vec<&Layout> = source.aliases.iter().map(|alias| &alias.layout).collect();
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        let named = own.into_iter().chain(source.named_types()).collect();
        for (roots, is_through_parameter) in [(named, false), (parameters.clone(), true)] {
            let mut pending: VecDeque<_> = roots.into_iter().map(|root| (root.clone(), 0)).collect();
            while let Some((layout, fields)) = pending.pop_front() {
                match &layout.0 {
                    _ if !is_through_parameter && parameters.contains(&&layout) => {}
                    Shape::Array(element, _) => pending.push_front((Layout::clone(element), fields)),
                    Shape::Pointer(target) => pending.push_front((target(), fields)),
                    Shape::Struct(_) | Shape::Enum(..) if seen.insert(layout.identity()) => {
                        let inner = layout.as_structure().into_iter().flat_map(|structure| &structure.fields);
                        pending.extend(inner.map(|field| (field.layout.clone(), fields + 1)));
                        found.push((layout, Distance { is_through_parameter, fields }));
                    }
                    _ => {}
                }
            }
        }
        Self(found)
    }

    /// Whether the part has this type other than through a type parameter.
    pub fn chooses(&self, layout: &Layout) -> bool {
        self.0.iter().any(|(known, distance)| known == layout && !distance.is_through_parameter)
    }

    /// Each name that `name_of` gives, with the nearest type that has it. A name is left out if there is a
    /// tie.
    pub fn meanings(&self, name_of: impl Fn(&Layout) -> Option<String>) -> Vec<(String, &Layout)> {
        let named: Vec<_> = self
            .0
            .iter()
            .filter_map(|(layout, distance)| Some((name_of(layout)?, layout, distance)))
            .collect();
        let has_no_rival = |name: &String, distance: &Distance| {
            named
                .iter()
                .filter(|(other, _, other_distance)| other == name && *other_distance <= distance)
                .count()
                == 1
        };
        let nearest = named.iter().filter(|(name, _, distance)| has_no_rival(name, distance));
        nearest.map(|(name, layout, _)| (name.clone(), *layout)).collect()
    }
}
