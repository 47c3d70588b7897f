//! Works out which files `#include MACRO` can name.
//!
//! Only the device's compiler knows which `#if` branches are taken, so a macro may have several definitions.
//! Each combination is expanded here, and the compiler chooses between the results. For that, every `#define`
//! of a macro that matters is followed by a mark: `clrt_choice_NAME` is the number of the definition that
//! holds, or 0 for none.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::rc::Rc;

use cl_syntax::directives::header_name;

use super::expand::{Stop, expand};
use crate::source::diagnostics::text::Text;

const MOST_COMBINATIONS: usize = 4096;

/// Some macros, each with the number of one of its definitions.
type Combination = Vec<(String, usize)>;

pub(super) struct Choices {
    /// Each macro's distinct definitions so far: the text after its name.
    definitions: HashMap<String, Vec<Rc<str>>>,
    /// The macros that get marks.
    pub marked: BTreeSet<String>,
}

/// One header that an operand can name.
pub(super) struct Case {
    /// With its quotes or angles.
    pub header: String,
    combinations: Vec<Combination>,
}

impl Case {
    /// The condition under which the operand names this header. The macros in it get marks from now on.
    pub fn mark(&self, choices: &mut Choices) -> String {
        choices.marked.extend(self.combinations.iter().flatten().map(|(name, _)| name.clone()));
        let conditions = self.combinations.iter().map(|combination| {
            let tests = combination.iter().map(|(name, choice)| format!("clrt_choice_{name} == {choice}"));
            format!("({})", tests.collect::<Vec<_>>().join(" && "))
        });
        conditions.collect::<Vec<_>>().join(" || ")
    }
}

impl Choices {
    pub fn new(marked: BTreeSet<String>, out: &mut Text) -> Self {
        marked.iter().for_each(|name| out.line(format!("#define clrt_choice_{name} 0")));
        Self { definitions: HashMap::new(), marked }
    }

    pub fn note_define(&mut self, name: &str, text: &str, out: &mut Text) {
        let known = self.definitions.entry(name.to_owned()).or_default();
        let index = known.iter().position(|known| **known == *text).unwrap_or(known.len());
        if index == known.len() {
            known.push(text.into());
        }
        self.write_mark(name, index + 1, out);
    }

    pub fn note_undef(&self, name: &str, out: &mut Text) {
        self.write_mark(name, 0, out);
    }

    /// Has `push_macro` or `pop_macro` do to the mark what it does to the macro.
    pub fn note_pragma(&self, pragma: &str, name: &str, out: &mut Text) {
        if self.marked.contains(name) {
            out.line(format!("#pragma {pragma}(\"clrt_choice_{name}\")"));
        }
    }

    fn write_mark(&self, name: &str, choice: usize, out: &mut Text) {
        if self.marked.contains(name) {
            out.line(format!("#undef clrt_choice_{name}\n#define clrt_choice_{name} {choice}"));
        }
    }

    /// The headers that `operand` expands to under some combination of definitions.
    pub fn cases(&self, operand: &str) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        let mut pending = VecDeque::from([Combination::new()]);
        for _ in 0..MOST_COMBINATIONS {
            let Some(combination) = pending.pop_front() else { break };
            let expanded = expand(operand, &|name| self.definition(name, &combination));
            match expanded {
                Ok(header) if header_name(&header).is_some() => {
                    match cases.iter_mut().find(|case| case.header == header) {
                        Some(case) => case.combinations.push(combination),
                        None => cases.push(Case { header, combinations: vec![combination] }),
                    }
                }
                Err(Stop::Undecided(name)) => {
                    for choice in 0..=self.definitions[&name].len() {
                        pending.push_back([&combination[..], &[(name.clone(), choice)]].concat());
                    }
                }
                _ => {}
            }
        }
        cases
    }

    fn definition(&self, name: &str, combination: &Combination) -> Result<Option<Rc<str>>, Stop> {
        let Some(texts) = self.definitions.get(name) else { return Ok(None) };
        match combination.iter().find(|(chosen, _)| chosen == name) {
            Some((_, choice)) => Ok(choice.checked_sub(1).map(|index| texts[index].clone())),
            None => Err(Stop::Undecided(name.to_owned())),
        }
    }
}
