//! Writes a component's code, with names that hold in that code alone.
//!
//! `Self`, `SELF(..)` and the component's type parameters are macros, pushed before its code and popped after
//! it. So two components, or two instantiations of one, may use the same names for different types.

use std::collections::{BTreeSet, HashMap};

use cl_syntax::names::{is_identifier_char, split_word};

use super::parts::{Macros, with_macros};
use super::spelling::Spelling;
use super::type_set::Contribution;
use crate::error::Result;
use crate::source::preprocess::includes::Includer;
use crate::types::Layout;

/// The functions of each component that is written so far, by what their names start with.
pub(super) type Functions = HashMap<String, BTreeSet<String>>;

/// Writes a component's code with its own names in force, and returns its functions.
pub(super) fn write(
    includer: &mut Includer,
    component: &Contribution,
    functions: &Functions,
    spelling: Spelling,
) -> Result<BTreeSet<String>> {
    let prefix = spelling.names.prefix(&component.layout);
    let mut macros = vec![
        ("Self".to_owned(), format!(" {}", spelling.names.of(&component.layout))),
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
        if let Some(inner) = functions.get(&spelling.names.prefix(&alias.layout)) {
            macros.extend(function_macros(&alias.name, &alias.layout, inner, spelling));
        }
    }
    let macros: Macros = macros.into_iter().map(|(name, text)| (name, Some(text))).collect();
    with_macros(includer, &macros, |includer| {
        let start = includer.out.as_str().len();
        component.source.fragments.iter().try_for_each(|fragment| includer.fragment(fragment))?;
        Ok(component_functions(&includer.out.as_str()[start..]))
    })
}

/// `Alias_function` for each function of `component`, which also goes by the name `alias`.
pub(super) fn function_macros(
    alias: &str,
    component: &Layout,
    functions: &BTreeSet<String>,
    spelling: Spelling,
) -> Vec<(String, String)> {
    let prefix = spelling.names.prefix(component);
    functions.iter().map(|name| (format!("{alias}_{name}"), format!(" {prefix}_{name}"))).collect()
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
