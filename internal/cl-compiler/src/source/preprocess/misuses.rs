//! Finds macros that stand for a number, where the code has a variable's or a field's name.
//!
//! Each pattern here is a syntax error once the number is put in, so no code that compiles has one.

use cl_syntax::names::is_builtin_type;

use super::definitions::Typedefs;
use super::live_code::Token;

const QUALIFIERS: [&str; 7] = ["const", "volatile", "restrict", "global", "local", "constant", "private"];

pub(in crate::source) fn macros_used_as_names<'a>(tokens: &'a [Token], typedefs: &Typedefs) -> Vec<&'a str> {
    let text = |index: Option<usize>| tokens.get(index?).map(Token::expanded);
    let is_qualifier = |word: &str| QUALIFIERS.contains(&word.trim_start_matches("__"));
    let is_keyword_of_type = |word: &str| is_builtin_type(word) || is_qualifier(word);
    let is_name = |index: usize| {
        let before = |steps| text(index.checked_sub(steps)).unwrap_or_default();
        match before(1) {
            "." | "->" => true,
            // A typedef's name may be a variable's too, and `*` a product.
            "*" if is_keyword_of_type(before(2)) || (typedefs.has(before(2)) && is_qualifier(before(3))) => {
                true
            }
            word => is_keyword_of_type(word) || typedefs.has(word) || text(Some(index + 1)) == Some("="),
        }
    };
    let misused = tokens.iter().enumerate().filter(|(index, token)| is_number(token) && is_name(*index));
    misused.map(|(_, token)| &*token.text).collect()
}

fn is_number(token: &Token) -> bool {
    let expansion = token.expansion.as_deref().unwrap_or_default();
    let start = expansion.trim_start_matches(['(', '-', ' ']);
    // An option of 8 or 16 bits with its type is a cast.
    let after_cast = start.split_once(')').filter(|(name, _)| is_builtin_type(name)).map(|(_, rest)| rest);
    after_cast.unwrap_or(start).trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
}
