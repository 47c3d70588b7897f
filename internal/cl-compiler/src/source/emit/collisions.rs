//! Keeps the parts of a program from breaking each other's names.
//!
//! C has one namespace, and a macro reaches into all the code after it. So the text is first written as it
//! is, and read for two things that cannot compile: a variable with the name of another part's macro, and one
//! name defined by two parts. Only then is it written again, with that macro hidden or that name changed. A
//! program that builds has neither, so its text stays the same. What is missed here is still the compiler's
//! error.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::parts::{Macros, Part, Stretches};
use super::plan::Plan;
use crate::source::preprocess::definitions::{Definition, Typedefs};
use crate::source::preprocess::includes::Includer;
use crate::source::preprocess::live_code::LiveCode;
use crate::source::preprocess::misuses::macros_used_as_names;

/// The macros that each part needs around its code.
pub(super) type Cures = BTreeMap<Part, Macros>;

pub(super) fn cures(plan: &Plan, includer: &Includer, stretches: &Stretches, flags: &str) -> Cures {
    let mut cures = Cures::new();
    if stretches.iter().all(|(part, _)| *part == Part::Program) {
        return cures;
    }
    let code = LiveCode::read(includer, flags, plan.device);
    let mut typedefs = Typedefs::default();
    let (mut definitions, mut end) = (Vec::new(), 0);
    for (part, bytes) in stretches {
        // The generated types lie between the parts.
        typedefs.definitions_in(code.tokens_in(&(end..bytes.start)));
        end = bytes.end;
        // A snippet that defines one of the program's functions means to replace it, so that stays an error.
        let author = if *part == Part::Snippets { Part::Program } else { *part };
        definitions
            .extend(typedefs.definitions_in(code.tokens_in(bytes)).into_iter().map(|found| (author, found)));
    }
    for part in stretches.iter().map(|(part, _)| *part).collect::<BTreeSet<_>>() {
        let own = || stretches.iter().filter(move |(other, _)| *other == part).map(|(_, bytes)| bytes);
        let mut names: BTreeSet<&str> =
            own().flat_map(|bytes| macros_used_as_names(code.tokens_in(bytes), &typedefs)).collect();
        let shared =
            definitions.iter().filter(|(_, found)| own().any(|bytes| shares(includer, bytes, found)));
        names.extend(shared.map(|(_, found)| &*found.name).filter(|name| plan.options.get(name).is_some()));
        // A part that sets or tests a macro knows of it, and must not silently lose it.
        names.retain(|name| {
            let is_from_a_part = plan.options.get(name).is_some() || includer.code_defines(name);
            is_from_a_part && !plan.sets_option(part, name) && !own().any(|bytes| code.tests(bytes, name))
        });
        cures.entry(part).or_default().extend(names.into_iter().map(|name| (name.to_owned(), None)));
    }
    // C++ tells functions of one name apart by their parameters.
    if !flags.contains("++") {
        rename_duplicates(plan, includer, stretches, &definitions, &mut cures);
    }
    cures.retain(|_, macros| !macros.is_empty());
    cures
}

/// A guard lets only the first part that includes a header define its names. The others share them.
fn shares(includer: &Includer, bytes: &Range<usize>, definition: &Definition) -> bool {
    definition.file.as_ref().is_some_and(|file| includer.includes_within(bytes, file))
}

fn rename_duplicates(
    plan: &Plan,
    includer: &Includer,
    stretches: &Stretches,
    definitions: &[(Part, Definition)],
    cures: &mut Cures,
) {
    let mut by_name = BTreeMap::<&str, Vec<(Part, &Definition)>>::new();
    definitions.iter().for_each(|(part, found)| by_name.entry(&found.name).or_default().push((*part, found)));
    for (name, mut namesakes) in by_name {
        let collides = |(part, found): &(Part, &Definition)| {
            namesakes.iter().any(|(other_part, other)| other_part != part && found.conflicts_with(other))
        };
        if !namesakes.iter().any(collides) {
            continue;
        }
        namesakes.dedup_by_key(|(part, _)| *part);
        for (part, found) in &namesakes {
            let sharers = stretches.iter().filter(|(other, bytes)| {
                namesakes.iter().all(|(definer, _)| definer != other) && shares(includer, bytes, found)
            });
            let users: BTreeSet<Part> = sharers.map(|(other, _)| *other).chain([*part]).collect();
            if users.contains(&Part::Program) || plan.must_keep_name(*part, name) {
                continue;
            }
            let text = match part {
                Part::Component(index) => {
                    format!(" clrt_{}_{name}", plan.types.names.prefix(&plan.types.components[*index].layout))
                }
                Part::Block(index) => format!(" clrt_block{index}_{name}"),
                Part::Program | Part::Snippets => continue,
            };
            for user in users {
                cures.entry(user).or_default().push((name.to_owned(), Some(text.clone())));
            }
        }
    }
}
