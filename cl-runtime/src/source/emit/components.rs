//! Writes a component's code, with names that hold in that code alone.
//!
//! `Self`, `SELF(..)` and the component's type parameters are macros, pushed before its code and popped after it.
//! So two components, or two instantiations of one, may use the same names for different types.

use std::collections::{BTreeSet, HashMap};

use cl_syntax::names::{is_identifier_char, split_word};

use super::spelling::Spelling;
use super::type_set::Contribution;
use crate::error::Result;
use crate::source::describe::aliases::Alias;
use crate::source::preprocess::includes::Includer;
use crate::types::Layout;

/// The functions of each component that is written so far, by its C name.
pub(super) type Functions = HashMap<String, BTreeSet<String>>;

/// Writes a component's code with its own names in force, and returns its functions.
pub(super) fn write(
    includer: &mut Includer,
    component: &Contribution,
    functions: &Functions,
    spelling: Spelling,
) -> Result<BTreeSet<String>> {
    let prefix = component.layout.mangled();
    let mut macros = vec![
        ("Self".to_owned(), format!(" {}", component.layout)),
        ("SELF".to_owned(), format!("(name) {prefix}_##name")),
    ];
    includer.out.line("");
    for alias in &component.source.aliases {
        crate::types::names::check("type parameter", &alias.name)?;
        for (name, layout) in alias.types() {
            let private = format!("clrt_{prefix}_{name}");
            includer.out.line(format!("typedef {};", spelling.declare(&layout, "", &private)));
            macros.push((name, format!(" {private}")));
        }
        macros.extend(alias.macros());
        if let Some(inner) = functions.get(&alias.layout.mangled()) {
            macros.extend(function_macros(alias, &alias.layout, inner));
        }
    }
    for (name, text) in &macros {
        includer.out.line(format!("#pragma push_macro(\"{name}\")\n#undef {name}\n#define {name}{text}"));
    }
    let start = includer.out.as_str().len();
    component.source.fragments.iter().try_for_each(|fragment| includer.fragment(fragment))?;
    let own = component_functions(&includer.out.as_str()[start..]);
    macros.iter().for_each(|(name, _)| includer.out.line(format!("#pragma pop_macro(\"{name}\")")));
    Ok(own)
}

/// `Alias_function` for each function of `component`, if the alias stands for it.
pub(super) fn function_macros(
    alias: &Alias,
    component: &Layout,
    functions: &BTreeSet<String>,
) -> Vec<(String, String)> {
    let functions = functions.iter().filter(|_| alias.layout == *component);
    functions
        .map(|name| (format!("{}_{name}", alias.name), format!(" {}_{name}", component.mangled())))
        .collect()
}

/// The functions that a component's code names with `SELF(..)`.
fn component_functions(code: &str) -> BTreeSet<String> {
    let uses = code.match_indices("SELF").filter(|(start, _)| !code[..*start].ends_with(is_identifier_char));
    uses.filter_map(|(start, word)| {
        let (name, rest) =
            split_word(code[start + word.len()..].trim_start().strip_prefix('(')?.trim_start());
        (!name.is_empty() && rest.trim_start().starts_with(')')).then(|| name.to_owned())
    })
    .collect()
}
