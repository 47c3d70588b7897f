//! Variants as text, such as `group=64,table=constant`.

#![allow(missing_docs, reason = "only the macros use these")]

use std::any::type_name;

pub use super::declared::family_name;
use super::declared::{Declared, joined};
use crate::error::{Error, Result, suggestion};
use cl_syntax::names::is_identifier_char;

pub fn variant_text<V: Declared>(variant: &V) -> String {
    joined(variant, V::__fields().iter())
}

/// A type's name without its modules.
pub fn short_type_name<T>() -> String {
    let mut parts: Vec<&str> = type_name::<T>().split("::").collect();
    let last = parts.pop().unwrap_or_default();
    let is_name = |c: char| is_identifier_char(c) || c.is_alphanumeric() || c == '{' || c == '}';
    parts.into_iter().map(|part| part.trim_end_matches(is_name)).chain([last]).collect()
}

pub fn parse_variant<V: Declared>(text: &str) -> Result<V> {
    let (fields, mut variant, mut seen) = (V::__fields(), V::default(), Vec::new());
    for setting in text.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
        let Some((name, value)) = setting.split_once('=') else {
            return Err(Error::parse(
                setting,
                "an option is written as `name=value`, with commas between options",
            ));
        };
        let wanted = name.trim().replace('-', "_");
        let exact = fields.iter().find(|field| field.name == wanted);
        let Some(field) =
            exact.or_else(|| fields.iter().find(|field| field.name.eq_ignore_ascii_case(&wanted)))
        else {
            let advice = suggestion(&wanted, fields.iter().map(|field| field.name));
            return Err(Error::parse(
                setting,
                format_args!("`{}` has no option `{wanted}`; {advice}", V::NAME),
            ));
        };
        if seen.contains(&field.name) {
            return Err(Error::parse(text, format_args!("it sets `{}` twice", field.name)));
        }
        seen.push(field.name);
        field.parse(&mut variant, value.trim()).map_err(|problem| Error::parse(setting, problem))?;
    }
    Ok(variant)
}
