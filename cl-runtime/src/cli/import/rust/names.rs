//! Turns C's names into ones that Rust accepts without a warning, and keeps them apart.

use std::collections::HashSet;

use cl_syntax::names::{is_identifier, is_keyword};
use cl_syntax::rust_names::snake_case;

use crate::error::{Error, Result};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    self Self static struct super trait true try type typeof unsafe unsized use virtual where while yield _";

/// The names that the written file uses itself, or that the macros know by their spelling.
const USED: &str = "Buffer DevicePtr DeviceSlice Default Image1d Image2d Image3d Image1dArray Image2dArray \
    Indirect Local None Option PhantomData Sampler Some Vec Vector View ViewMut cl_runtime core f16";

/// The names that the code which imports the file is likely to need for something else.
const COMMON: &str =
    "Box Component Device DeviceInfo Error Grid Queue Real Result Source Space String Tag Variant";

/// Hands out each name once.
#[derive(Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    pub fn with(taken: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(taken.into_iter().map(Into::into).collect())
    }

    /// For the file's types and modules.
    pub fn of_file(variant: &str) -> Self {
        Self::with(USED.split_whitespace().chain(COMMON.split_whitespace()).chain([variant]))
    }

    /// `wanted` if it is free, or else `wanted_`, `wanted2`, `wanted3` and so on.
    pub fn claim(&mut self, wanted: String) -> String {
        let (mut name, mut attempt) = (wanted.clone(), 0);
        while is_reserved(&name) || self.0.contains(&name) {
            attempt += 1;
            name = if attempt == 1 { format!("{wanted}_") } else { format!("{wanted}{attempt}") };
        }
        self.0.insert(name.clone());
        name
    }
}

pub fn check_variant_name(name: &str) -> Result<()> {
    let problem = if !is_identifier(name) || !name.starts_with(|first: char| first.is_ascii_uppercase()) {
        "it must be a Rust type's name, such as `Kernels`"
    } else if is_reserved(name) || USED.split_whitespace().any(|used| used == name) {
        "the written file needs that name for something else"
    } else {
        return Ok(());
    };
    Err(Error::argument(format_args!("--name `{name}`"), problem))
}

/// Whether it is a keyword, or the name of a vector such as `Float4`.
fn is_reserved(name: &str) -> bool {
    let is_vector = name.starts_with(char::is_uppercase)
        && name.ends_with(|last: char| last.is_ascii_digit())
        && is_keyword(&name.to_lowercase());
    is_vector || KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

/// The lower-case words of a name. There is at least one, and the first starts with a letter.
fn words(name: &str) -> Vec<String> {
    let snake = snake_case(name);
    let words = snake.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    match words.first_mut() {
        None => words.push("unnamed".to_owned()),
        Some(first) if !is_identifier(first) => first.insert(0, 'n'),
        Some(_) => {}
    }
    words
}

pub fn snake(name: &str) -> String {
    words(name).join("_")
}

/// `struct ray_hit` and `ray_hit_t` as `RayHit`.
pub fn camel(name: &str) -> String {
    let words = words(name.rsplit(' ').next().unwrap_or(name));
    let kept = words.iter().enumerate().filter(|(index, word)| *index == 0 || *word != "t");
    kept.map(|(_, word)| word[..1].to_uppercase() + &word[1..]).collect()
}
