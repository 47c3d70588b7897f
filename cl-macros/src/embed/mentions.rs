//! The headers that a piece of code might need.

use cl_syntax::directives::{self, Kind};
use cl_syntax::lexer;

/// A header that some code names.
pub struct Mention {
    pub name: String,
    /// Whether the compiler is sure to include it: no condition comes before it in its file.
    pub is_unconditional: bool,
}

/// The headers that the code includes, asks about with `__has_include`, or names in a `#define`.
pub fn mentioned_headers(text: &str) -> Vec<Mention> {
    // A comment that never ends is the runtime's to report, if the file is used at all.
    let directives = directives::scan(&lexer::normalise(text)).unwrap_or_default();
    let (mut mentions, mut follows_condition) = (Vec::new(), false);
    for directive in directives {
        let mut mention = |name: &str, is_unconditional| {
            mentions.push(Mention { name: name.to_owned(), is_unconditional });
        };
        if let Some(condition) = &directive.probe {
            directives::answer_probes(condition, |operand| {
                names_within(operand).for_each(|name| mention(name, false));
                None
            });
        }
        match &directive.kind {
            Kind::If | Kind::Guard { .. } => follows_condition = true,
            Kind::Include(operand) if literal_name(operand).is_some() => {
                mention(literal_name(operand).unwrap_or_default(), !follows_condition);
            }
            Kind::Include(text) | Kind::IncludeNext(text) | Kind::Define(_, text) => {
                names_within(text).for_each(|name| mention(name, false));
            }
            _ => {}
        }
    }
    mentions
}

fn literal_name(operand: &str) -> Option<&str> {
    directives::header_name(operand).map(|(name, _)| name)
}

/// Whatever stands between quotes or angles in a macro's text, since any of it may end up after an
/// `#include`.
fn names_within(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['"', '<']).filter_map(|(start, _)| literal_name(&text[start..]))
}
