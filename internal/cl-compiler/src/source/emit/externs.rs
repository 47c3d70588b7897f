//! Finds the extern structs that a program must define itself.
//!
//! `#[cl(extern)]` says that the user's C defines a struct. A generic kernel from another crate has none of
//! that C, and yet must work for any `T`. So an extern struct that comes in through a type parameter, or into
//! a program with no code of its own, is written like any other if the code cannot possibly define it. One
//! that a declaration names directly is not, since a misspelt name would then silently go unchecked.

use std::collections::{BTreeSet, HashSet};

use cl_syntax::{lexer, names};

use super::plan::Plan;
use crate::source::describe::aliases::AliasKind;
use crate::source::diagnostics::text::Text;
use crate::types::Layout;
use crate::types::layout::Shape;

/// The C names of those structs. The user's helper code lies in the first `code_len` bytes of `text`.
pub(super) fn to_supply(plan: &Plan, text: &Text, code_len: usize, flags: &str) -> BTreeSet<String> {
    let mut names = match plan.source.fragments.is_empty() {
        true => externs_within(plan.types.named.iter().collect()),
        false => {
            let aliases = plan.sources().flat_map(|source| &source.aliases);
            externs_within(
                aliases.filter(|alias| alias.kind == AliasKind::Plain).map(|alias| &alias.layout).collect(),
            )
        }
    };
    if !names.is_empty() {
        let code = code_of(text, code_len) + &flags.replace("-D", " ");
        let words: HashSet<&str> = names::words(&code).collect();
        names.retain(|name| !may_define(name, &words, code.contains("##")));
    }
    names
}

/// The extern structs that these types are, hold or point to. A component's own code defines it, so none is
/// listed.
fn externs_within(roots: Vec<&Layout>) -> BTreeSet<String> {
    let mut pending: Vec<Layout> = roots.into_iter().cloned().collect();
    let (mut seen, mut externs) = (HashSet::new(), BTreeSet::new());
    while let Some(layout) = pending.pop() {
        match &layout.0 {
            Shape::Array(element, _) => pending.push(Layout::clone(element)),
            Shape::Pointer(target) => pending.push(target()),
            Shape::Struct(structure) if seen.insert(layout.identity()) => {
                if structure.rust.as_ref().is_some_and(|rust| rust.is_extern && !rust.is_component) {
                    externs.insert(structure.name.clone());
                }
                pending.extend(structure.fields.iter().map(|field| field.layout.clone()));
            }
            _ => {}
        }
    }
    externs
}

/// The user's lines without their comments, and the macros that were generated for them.
fn code_of(text: &Text, len: usize) -> String {
    let is_for_user = |code: &str| code.starts_with("#define ") && !code.starts_with("#define CLRT_");
    let lines = lexer::lines(&text.as_str()[..len]);
    let lines = lines.filter(|line| text.copied_from(line.rows.start).is_some() || is_for_user(&line.code));
    lines.map(|line| line.code + "\n").collect()
}

fn may_define(name: &str, words: &HashSet<&str>, pastes_tokens: bool) -> bool {
    let (keyword, name) = name.split_once(' ').unwrap_or(("typedef", name));
    words.contains(keyword) && (words.contains(name) || (pastes_tokens && can_be_pasted(name, words)))
}

/// Whether `##` could make the name out of these words.
fn can_be_pasted(name: &str, words: &HashSet<&str>) -> bool {
    let mut ends = vec![0];
    for end in 1..=name.len() {
        if ends.iter().any(|start| words.contains(&name[*start..end])) {
            ends.push(end);
        }
    }
    ends.last() == Some(&name.len())
}
