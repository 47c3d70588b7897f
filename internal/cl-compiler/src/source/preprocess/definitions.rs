//! Finds the names that code defines at file scope: functions, variables, typedefs, tags and enums'
//! constants.
//!
//! It goes by the brackets and by the tokens next to a name, and is no C parser. It misses whatever a macro
//! defines, and finds nothing in code whose brackets do not pair up.

use std::collections::HashMap;
use std::sync::Arc;

use cl_syntax::names::{is_identifier, is_keyword};

use super::live_code::Token;

pub(in crate::source) struct Definition {
    pub name: String,
    /// The user's file that has it.
    pub file: Option<Arc<str>>,
    kind: Kind,
}

#[derive(Clone, PartialEq)]
enum Kind {
    /// The name after `struct`, `union` or `enum`, which C keeps apart from all others.
    Tag,
    /// With the type that it stands for, in words that are the same for the same type.
    Typedef(String),
    Other,
}

impl Definition {
    /// Whether C refuses both, if they have one name. A typedef may be repeated.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Typedef(own), Kind::Typedef(other)) => own != other,
            (own, other) => (*own == Kind::Tag) == (*other == Kind::Tag),
        }
    }
}

/// A token, or an opening bracket with all up to its partner.
struct Item<'a> {
    token: &'a Token,
    inside: &'a [Token],
}

/// What the typedefs so far stand for.
#[derive(Default)]
pub(in crate::source) struct Typedefs {
    meanings: HashMap<String, String>,
    /// How many structs, unions and enums they have made, each of which is a type of its own.
    new_types: usize,
}

impl Typedefs {
    pub fn has(&self, name: &str) -> bool {
        self.meanings.contains_key(name)
    }

    /// The definitions in these tokens, which follow those of the last call.
    pub fn definitions_in(&mut self, tokens: &[Token]) -> Vec<Definition> {
        let (mut found, mut statement) = (Vec::new(), Vec::<Item>::new());
        let (mut is_overloadable, mut items) = (false, items(tokens).unwrap_or_default().into_iter());
        while let Some(item) = items.next() {
            if item.token.text == "__attribute__" {
                let arguments = items.next().map_or(&[][..], |arguments| arguments.inside);
                is_overloadable |= arguments.iter().any(says_overloadable);
                continue;
            }
            is_overloadable |= says_overloadable(item.token);
            statement.push(item);
            let texts: Vec<&str> = statement.iter().map(|item| &*item.token.text).collect();
            match texts[..] {
                [.., _, "(", "{"] if !texts.contains(&"=") => {
                    let name = statement[statement.len() - 3].token;
                    found.extend(definition(name, Kind::Other).filter(|_| !is_overloadable));
                }
                [.., ";"] => self.read_declaration(&statement, &texts, &mut found),
                _ => continue,
            }
            statement.clear();
            is_overloadable = false;
        }
        found
    }

    /// `texts` has the text of each of the statement's items.
    fn read_declaration(&mut self, statement: &[Item], texts: &[&str], found: &mut Vec<Definition>) {
        let is_typedef = texts.contains(&"typedef");
        for (index, item) in statement.iter().enumerate() {
            let after_extents = texts[index + 1..].iter().find(|text| **text != "[").copied();
            match (&texts[..index], texts[index], after_extents) {
                ([.., "enum"] | [.., "enum", _], "{", _) => {
                    let inner = items(item.inside).unwrap_or_default();
                    let constants = inner.split(|item| item.token.text == ",").filter_map(<[_]>::first);
                    found.extend(constants.filter_map(|constant| definition(constant.token, Kind::Other)));
                }
                ([.., "struct" | "union" | "enum"], _, Some("{")) => {
                    found.extend(definition(item.token, Kind::Tag))
                }
                (_, name, Some("," | ";")) if is_typedef && is_identifier(name) => {
                    let meaning = self.meaning(statement, index);
                    found.extend(definition(item.token, Kind::Typedef(meaning.clone())));
                    self.meanings.insert(item.token.expanded().to_owned(), meaning);
                }
                (_, _, Some("=")) => found.extend(definition(item.token, Kind::Other)),
                _ => {}
            }
        }
    }

    /// The type of the typedef whose name is the statement's item at `name`.
    fn meaning(&mut self, statement: &[Item], name: usize) -> String {
        if statement.iter().any(|item| item.token.text == "{") {
            self.new_types += 1;
            return format!("type {}", self.new_types);
        }
        let others = statement.iter().enumerate().filter(|(index, _)| *index != name);
        let tokens = others.flat_map(|(_, item)| [item.token].into_iter().chain(item.inside));
        let words = tokens.map(Token::expanded).filter(|word| !["typedef", ";"].contains(word));
        let resolved: Vec<&str> =
            words.map(|word| self.meanings.get(word).map_or(word, String::as_str)).collect();
        // As OpenCL abbreviates them.
        resolved.join(" ").replace("unsigned ", "u").replace("unsigned", "uint").replace("__", "")
    }
}

/// A macro's name is not what is defined, unless it stands for a number, which the code then does not know
/// of.
fn definition(token: &Token, kind: Kind) -> Option<Definition> {
    let is_macro =
        token.expansion.as_ref().is_some_and(|text| !text.starts_with(|c: char| c.is_ascii_digit()));
    let is_name = is_identifier(&token.text) && !is_keyword(&token.text) && !token.text.starts_with("__");
    (is_name && !is_macro).then(|| Definition { name: token.text.clone(), file: token.file.clone(), kind })
}

fn says_overloadable(token: &Token) -> bool {
    token.expanded().contains("overloadable")
}

/// `None` if the brackets do not pair up.
fn items(tokens: &[Token]) -> Option<Vec<Item<'_>>> {
    let (mut items, mut depth, mut start) = (Vec::new(), 0usize, 0);
    for (index, token) in tokens.iter().enumerate() {
        if depth == 0 {
            start = index;
        }
        match &*token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            items.push(Item {
                token: &tokens[start],
                inside: tokens.get(start + 1..index).unwrap_or_default(),
            });
        }
    }
    (depth == 0).then_some(items)
}
