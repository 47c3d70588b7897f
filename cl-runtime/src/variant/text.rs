//! Variants as text, such as `group=64,table=constant`.

#![allow(missing_docs, reason = "only the macros use these")]

use std::any::type_name;

use super::declared::Declared;
use super::field::Field;
use crate::error::{Error, Result, suggestion};
use crate::types::names::is_identifier_char;

pub fn variant_text<V: Declared>(variant: &V) -> String {
    joined(variant, V::__fields().iter())
}

fn joined<'a, V: 'a>(variant: &V, fields: impl Iterator<Item = &'a Field<V>>) -> String {
    fields.map(|field| format!("{}={}", field.name, field.text(variant))).collect::<Vec<_>>().join(",")
}

/// The type's name with its arguments, such as `Shade<f32>`.
pub fn family_name<V: Declared>() -> String {
    let arguments = V::__arguments();
    if arguments.is_empty() { V::NAME.to_owned() } else { format!("{}<{}>", V::NAME, arguments.join(", ")) }
}

/// How messages name a variant, such as `Shade<f32>(group=64)`.
pub(super) fn label<V: Declared>(variant: &V, fields: &[Field<V>]) -> String {
    match joined(variant, fields.iter().filter(|field| field.is_keyed)) {
        options if options.is_empty() => family_name::<V>(),
        options => format!("{}({options})", family_name::<V>()),
    }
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
