//! Expands macros as C does, for the operand of an `#include` or the condition of an `#if`.
//!
//! The work is bounded, so a macro that doubles at every step gives up instead of filling the memory.

use std::collections::VecDeque;
use std::rc::Rc;

use cl_syntax::names::split_word;

const MOST_STEPS: u32 = 1000;
const DEEPEST_ARGUMENT: u32 = 32;

/// Gives the text that follows a macro's name in its definition, if the name is a macro.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Result<Option<Rc<str>>, Stop>;

pub(super) enum Stop {
    /// The lookup cannot say which definition this macro has.
    Undecided(String),
    /// The text is malformed, or takes too many steps.
    Invalid,
}

pub(super) fn expand(text: &str, lookup: Lookup<'_>) -> Result<String, Stop> {
    Expander { lookup, steps: 0 }.expand(tokens(text), 0).map(|tokens| joined(&tokens))
}

/// The condition with each `defined X` or `defined(X)` replaced by what `answer` gives for `X`.
pub(super) fn replace_defined(condition: &str, answer: impl Fn(&str) -> String) -> String {
    let (mut input, mut output) = (tokens(condition).into_iter().peekable(), Vec::new());
    while let Some(mut token) = input.next() {
        if token.text == "defined" {
            let has_parentheses = input.next_if(|next| next.text == "(").is_some();
            token.text = answer(&input.next().unwrap_or_default().text);
            input.next_if(|next| has_parentheses && next.text == ")");
        }
        output.push(token);
    }
    joined(&output)
}

#[derive(Clone, Default)]
struct Token {
    text: String,
    follows_space: bool,
    /// The macros that produced it, which it cannot start again.
    hidden: Vec<String>,
}

fn tokens(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        let rest = text.trim_start();
        let len = match first {
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ if rest.starts_with("##") => 2,
            _ if rest.starts_with("...") => 3,
            _ => split_word(rest).0.len().max(first.len_utf8()),
        };
        tokens.push(Token {
            text: rest[..len].to_owned(),
            follows_space: rest.len() < text.len(),
            hidden: Vec::new(),
        });
        text = &rest[len..];
    }
    tokens
}

fn joined(tokens: &[Token]) -> String {
    let text: String =
        tokens.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, &token.text]).collect();
    text.trim_start().to_owned()
}

struct Expander<'a> {
    lookup: Lookup<'a>,
    steps: u32,
}

impl Expander<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.saturating_add(steps.try_into().unwrap_or(u32::MAX));
        if self.steps > MOST_STEPS { Err(Stop::Invalid) } else { Ok(()) }
    }

    fn expand(&mut self, input: Vec<Token>, depth: u32) -> Result<Vec<Token>, Stop> {
        if depth > DEEPEST_ARGUMENT {
            return Err(Stop::Invalid);
        }
        let (mut input, mut output) = (VecDeque::from(input), Vec::new());
        while let Some(token) = input.pop_front() {
            self.spend(1)?;
            let is_call = input.front().is_some_and(|next| next.text == "(");
            let definition =
                if token.hidden.contains(&token.text) { None } else { (self.lookup)(&token.text)? };
            let (body, arguments) = match definition.as_deref() {
                Some(body) if !body.starts_with('(') => (body, Vec::new()),
                Some(definition) if is_call => {
                    let (parameters, body) = definition[1..].split_once(')').ok_or(Stop::Invalid)?;
                    (body, take_arguments(parameters, &mut input)?)
                }
                _ => {
                    output.push(token);
                    continue;
                }
            };
            let replacement = self.substitute(&tokens(body), &arguments, depth)?;
            for (index, mut part) in replacement.into_iter().enumerate().rev() {
                part.hidden.extend(token.hidden.iter().chain([&token.text]).cloned());
                part.hidden.sort();
                part.hidden.dedup();
                if index == 0 {
                    part.follows_space = token.follows_space;
                }
                input.push_front(part);
            }
        }
        Ok(output)
    }

    /// A macro's body with its parameters replaced, and `#` and `##` applied.
    fn substitute(
        &mut self,
        body: &[Token],
        arguments: &[(&str, Vec<Token>)],
        depth: u32,
    ) -> Result<Vec<Token>, Stop> {
        let is = |index: usize, text: &str| body.get(index).is_some_and(|token| token.text == text);
        let mut output: Vec<Token> = Vec::new();
        for (index, token) in
            body.iter().enumerate().filter(|(_, token)| token.text != "#" && token.text != "##")
        {
            let (is_quoted, is_pasted) = (is(index.wrapping_sub(1), "#"), is(index.wrapping_sub(1), "##"));
            let mut parts = match arguments.iter().find(|(name, _)| *name == token.text) {
                None => vec![token.clone()],
                Some((_, raw)) if is_quoted => {
                    vec![Token { text: format!("\"{}\"", joined(raw)), ..Token::default() }]
                }
                Some((_, raw)) if is_pasted || is(index + 1, "##") => raw.clone(),
                Some((_, raw)) => self.expand(raw.clone(), depth + 1)?,
            };
            // An empty argument still takes its turn in a `##`.
            if parts.is_empty() {
                parts.push(Token::default());
            }
            self.spend(parts.iter().map(|part| 1 + part.text.len() / 16).sum())?;
            parts[0].follows_space = token.follows_space;
            if let Some(last) = output.last_mut().filter(|_| is_pasted) {
                last.text += &parts.remove(0).text;
            }
            output.append(&mut parts);
        }
        output.retain(|token| !token.text.is_empty());
        Ok(output)
    }
}

/// Takes a call's parenthesised arguments off `input`, and pairs them with the parameters.
fn take_arguments<'a>(
    parameters: &'a str,
    input: &mut VecDeque<Token>,
) -> Result<Vec<(&'a str, Vec<Token>)>, Stop> {
    let name = |parameter: &'a str| if parameter.trim() == "..." { "__VA_ARGS__" } else { parameter.trim() };
    let mut arguments: Vec<_> =
        parameters.split(',').map(|parameter| (name(parameter), Vec::new())).collect();
    let (mut current, mut depth) = (0, 0);
    input.pop_front();
    loop {
        let token = input.pop_front().ok_or(Stop::Invalid)?;
        match token.text.as_str() {
            ")" if depth == 0 => return Ok(arguments),
            "," if depth == 0 && current + 1 < arguments.len() => current += 1,
            text => {
                depth += i32::from(text == "(") - i32::from(text == ")");
                arguments[current].1.push(token);
            }
        }
    }
}
