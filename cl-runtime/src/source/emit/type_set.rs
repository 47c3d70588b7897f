//! Gathers the types and components that a program needs, dependencies first.
//!
//! A type is "late" if it needs one that the program's own code defines, and so must be written after that code.

use std::collections::{BTreeSet, HashMap};

use crate::error::{Error, Result};
use crate::info::DeviceInfo;
use crate::source::Source;
use crate::source::describe::component;
use crate::types::Layout;
use crate::types::layout::Shape;
use crate::types::scalar_kind::ScalarKind;

pub(in crate::source) struct Contribution {
    pub layout: Layout,
    pub source: Source,
    /// It needs an extern type, so it must follow the program's own code.
    pub is_late: bool,
}

#[derive(Default)]
pub(in crate::source) struct TypeSet {
    /// Structs and enums, each after those that it holds.
    pub named: Vec<Layout>,
    /// Each after those that it holds or uses.
    pub components: Vec<Contribution>,
    pub half_widths: BTreeSet<usize>,
    pub has_halves: bool,
    pub has_doubles: bool,
    pub has_pointers: bool,
    /// The extern structs that no code defines, and that are therefore written like any other.
    pub supplied: BTreeSet<String>,
    /// The structs that are late, by C name.
    late: BTreeSet<String>,
    by_name: HashMap<String, Layout>,
    /// Structs that were pointed to, which need not come before the pointer.
    pointed_to: Vec<Layout>,
    /// The structs whose components have been added, by C name.
    asked_for_code: BTreeSet<String>,
}

impl TypeSet {
    /// `more` has the types that the code of its Rust kernels uses.
    pub fn of(
        source: &Source,
        more: &[Layout],
        device: &DeviceInfo,
        supplied: BTreeSet<String>,
    ) -> Result<Self> {
        let mut set = Self { supplied, ..Self::default() };
        source.named_types().chain(more).try_for_each(|layout| set.add_with_code(layout, device))?;
        while let Some(target) = set.pointed_to.pop() {
            set.add_with_code(&target, device)?;
        }
        Ok(set)
    }

    /// Adds a type and the components in it.
    fn add_with_code(&mut self, layout: &Layout, device: &DeviceInfo) -> Result<()> {
        self.add(layout)?;
        match &layout.0 {
            Shape::Array(element, _) => return self.add_with_code(element, device),
            Shape::Struct(structure) if self.asked_for_code.insert(structure.name.clone()) => {
                structure.fields.iter().try_for_each(|field| self.add_with_code(&field.layout, device))?;
            }
            _ => return Ok(()),
        }
        let Some(source) = component::contribution(layout, device) else { return Ok(()) };
        if !source.checked()?.kernels.is_empty() {
            return Err(Error::declaration(&source.name, "a component cannot add kernels"));
        }
        source.named_types().try_for_each(|used| self.add_with_code(used, device))?;
        // An extern component's own code is what defines it.
        let is_extern = layout.as_structure().is_some_and(|structure| structure.is_extern());
        let is_late = (self.is_late(layout) && !is_extern)
            || source.named_types().any(|used| self.is_late(used) || self.has_late_code(used));
        self.components.push(Contribution { layout: layout.clone(), source, is_late });
        Ok(())
    }

    /// Whether a type of this set needs one that the program's own code defines.
    pub fn is_late(&self, layout: &Layout) -> bool {
        match &layout.0 {
            Shape::Array(element, _) => self.is_late(element),
            Shape::Pointer(target) => self.is_defined_by_code(&target()),
            Shape::Struct(structure) => self.late.contains(&structure.name),
            _ => false,
        }
    }

    pub fn is_defined_by_code(&self, layout: &Layout) -> bool {
        layout
            .as_structure()
            .is_some_and(|structure| structure.is_extern() && !self.supplied.contains(&structure.name))
    }

    fn has_late_code(&self, layout: &Layout) -> bool {
        self.components.iter().any(|component| component.is_late && component.layout == *layout)
    }

    fn add(&mut self, layout: &Layout) -> Result<()> {
        match &layout.0 {
            Shape::Scalar(kind) | Shape::Vector(kind, _) => {
                self.has_halves |= *kind == ScalarKind::F16;
                self.has_doubles |= *kind == ScalarKind::F64;
                if let Shape::Vector(ScalarKind::F16, lanes) = layout.0 {
                    self.half_widths.insert(lanes);
                }
            }
            Shape::Array(element, _) => self.add(element)?,
            Shape::Pointer(target) => {
                self.has_pointers = true;
                match target() {
                    target if target.as_structure().is_some() => self.pointed_to.push(target),
                    target => self.add(&target)?,
                }
            }
            Shape::Enum(..) | Shape::Struct(_) => {
                let name = layout.to_string();
                match self.by_name.get(&name) {
                    Some(known) if known == layout => return Ok(()),
                    Some(known) => {
                        let (first, second) = (rust_path(known), rust_path(layout));
                        let advice = "rename one with #[cl(name = \"..\")]";
                        let problem = format!("both `{first}` and `{second}` have this name; {advice}");
                        return Err(Error::declaration(format_args!("C type `{name}`"), problem));
                    }
                    None => self.by_name.insert(name, layout.clone()),
                };
                let fields = layout.as_structure().into_iter().flat_map(|structure| &structure.fields);
                fields.clone().try_for_each(|field| self.add(&field.layout))?;
                if self.is_defined_by_code(layout)
                    || fields.into_iter().any(|field| self.is_late(&field.layout))
                {
                    self.late.insert(layout.to_string());
                }
                self.named.push(layout.clone());
            }
        }
        Ok(())
    }

    /// The generic structs that also go by their bare name.
    ///
    /// Of several instantiations it is the one over `own`, the program's type parameters. If that leaves a
    /// choice, none gets the name, so that code which uses it fails to build instead of guessing.
    pub fn bare_names(&self, own: &[&Layout]) -> Vec<(&'static str, &Layout)> {
        let mut candidates = Vec::new();
        for layout in &self.named {
            let Some(rust) = layout.as_structure().and_then(|structure| structure.rust.as_ref()) else {
                continue;
            };
            if !self.by_name.contains_key(rust.bare_name) {
                candidates.push((rust.bare_name, layout, Fit::of(&rust.type_arguments, own)));
            }
        }
        let is_alone_at_best = |name, fit| {
            let as_good =
                candidates.iter().filter(|&&(other, _, other_fit)| other == name && other_fit >= fit);
            as_good.count() == 1
        };
        let winners = candidates.iter().filter(|&&(name, _, fit)| is_alone_at_best(name, fit));
        winners.map(|&(name, layout, _)| (name, layout)).collect()
    }
}

/// How well a struct's type arguments match the program's type parameters, worst first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    Unrelated,
    AllAmongThem,
    SameInOrder,
}

impl Fit {
    fn of(arguments: &[Layout], own: &[&Layout]) -> Self {
        if arguments.iter().eq(own.iter().copied()) {
            Self::SameInOrder
        } else if arguments.iter().all(|argument| own.contains(&argument)) {
            Self::AllAmongThem
        } else {
            Self::Unrelated
        }
    }
}

fn rust_path(layout: &Layout) -> &'static str {
    match &layout.0 {
        Shape::Enum(description, _) => (description.path)(),
        _ => layout
            .as_structure()
            .and_then(|structure| structure.rust.as_ref())
            .map_or("a run-time struct", |rust| rust.path),
    }
}

impl Source {
    /// The types that this source names itself.
    fn named_types(&self) -> impl Iterator<Item = &Layout> {
        let aliased = self.aliases.iter().map(|alias| &alias.layout);
        let params = self.kernels.iter().flat_map(|kernel| &kernel.params).filter_map(|param| param.layout());
        aliased.chain(&self.types).chain(self.options.needed_types()).chain(params)
    }
}
