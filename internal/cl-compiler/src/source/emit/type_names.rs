//! The C names of a program's structs and enums.
//!
//! A type has its own name unless another type of the program has it too. Each of those then has its module's
//! path in front, as in `optics_lens_Point`. A struct that C code defines, or that was put together at run
//! time, has no other name to take, and keeps its own.

use std::collections::{HashMap, HashSet};

use cl_syntax::names::words;

use crate::error::{Error, Result};
use crate::types::layout::Shape;
use crate::types::{EnumValue, Layout};

#[derive(Default)]
pub(in crate::source) struct TypeNames {
    /// What stands before the name of each type that shares it, by the type's identity.
    qualifiers: HashMap<String, String>,
}

impl TypeNames {
    pub fn new(named: &[Layout]) -> Result<Self> {
        let mut namesakes = HashMap::<String, Vec<&Layout>>::new();
        named.iter().for_each(|layout| namesakes.entry(layout.to_string()).or_default().push(layout));
        let mut taken: HashSet<String> = namesakes.keys().cloned().collect();
        let mut qualifiers = HashMap::new();
        for layout in named {
            let name = layout.to_string();
            let mut others = namesakes[&name].iter().filter(|other| **other != layout).peekable();
            if others.peek().is_none() {
                continue;
            }
            if can_be_renamed(layout) {
                qualifiers.insert(layout.identity(), free_qualifier(layout, &mut taken));
            } else if let Some(other) = others.find(|other| !can_be_renamed(other)) {
                return Err(clash(layout, other));
            }
        }
        Ok(Self { qualifiers })
    }

    pub fn has_renamed_any(&self) -> bool {
        !self.qualifiers.is_empty()
    }

    pub fn is_renamed(&self, layout: &Layout) -> bool {
        self.qualifier(layout).is_some()
    }

    pub fn of(&self, layout: &Layout) -> String {
        self.qualified(layout, &layout.to_string())
    }

    /// What the names of a component's functions start with.
    pub fn prefix(&self, layout: &Layout) -> String {
        self.qualified(layout, &layout.mangled())
    }

    /// The macro for one of an enum's values.
    pub fn value(&self, layout: &Layout, value: &EnumValue) -> String {
        self.qualified(layout, value.c_name)
    }

    fn qualified(&self, layout: &Layout, name: &str) -> String {
        self.qualifier(layout).map_or_else(|| name.to_owned(), |qualifier| format!("{qualifier}_{name}"))
    }

    fn qualifier(&self, layout: &Layout) -> Option<&String> {
        self.has_renamed_any().then(|| self.qualifiers.get(&layout.identity()))?
    }
}

/// Code lists a type as used in order to name it, and could name neither of two namesakes. If they are of one
/// crate, its author can rename one.
pub(super) fn check_used(used: &[Layout]) -> Result<()> {
    let home = |layout: &Layout| rust_path(layout).split_once("::").map(|(home, _)| home);
    for (index, layout) in used.iter().enumerate().filter(|(_, layout)| home(layout).is_some()) {
        let clashes = |other: &&Layout| {
            home(other) == home(layout)
                && rust_path(other) != rust_path(layout)
                && other.to_string() == layout.to_string()
        };
        if let Some(other) = used[..index].iter().find(clashes) {
            return Err(clash(other, layout));
        }
    }
    Ok(())
}

fn clash(first: &Layout, second: &Layout) -> Error {
    let advice = "rename one with #[cl(name = \"..\")]";
    let problem = format!("both `{}` and `{}` have this name; {advice}", rust_path(first), rust_path(second));
    Error::declaration(format_args!("C type `{first}`"), problem)
}

fn can_be_renamed(layout: &Layout) -> bool {
    layout.as_structure().is_none_or(|structure| structure.rust.is_some() && !structure.is_extern())
}

/// The type's module, with a number if that is not enough, as for two versions of one crate.
fn free_qualifier(layout: &Layout, taken: &mut HashSet<String>) -> String {
    let path = rust_path(layout).split('<').next().unwrap_or_default();
    let module = path.rsplit_once("::").map_or("", |(module, _)| module);
    let module = words(module).collect::<Vec<_>>().join("_");
    let (mut qualifier, mut number) = (module.clone(), 1);
    while !taken.insert(format!("{qualifier}_{layout}")) {
        number += 1;
        qualifier = format!("{module}_{number}");
    }
    qualifier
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
