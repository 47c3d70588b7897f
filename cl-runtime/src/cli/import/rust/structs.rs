//! Writes structs, unions and the constants of enums.

use cl_syntax::names;

use super::layout::{self, Member};
use super::names::{Scope, snake};
use super::types::{Types, innermost, scalar};
use crate::cli::import::c::interface::{CType, Enum, Field, Record};
use crate::types::scalar_kind::ScalarKind;

/// The longest array that has `Default`.
const LONGEST_WITH_DEFAULT: usize = 32;

pub fn record(key: &str, record: &Record, types: &Types<'_>, warnings: &mut Vec<String>) -> String {
    let (name, plan) = (types.name(key), layout::plan(record, types));
    let has_default = !record.is_union && plan.members.iter().all(has_default);
    let debug = if holds_union(record, types) { "" } else { ", Debug" };
    let mut text =
        format!("#[derive(ClStruct, Clone, Copy{debug}{})]\n", if has_default { ", Default" } else { "" });
    text += &match (record.is_named, name == key) {
        (true, true) => "#[cl(extern)]\n".to_owned(),
        (true, false) => format!("#[cl(extern, name = \"{key}\")]\n"),
        // It is defined a second time in C, under a name that the code cannot have used.
        (false, _) => format!("#[cl(name = \"{name}_imported\")]\n"),
    };
    text += &match (plan.packed, plan.align) {
        (Some(1), _) => "#[repr(C, packed)]\n".to_owned(),
        (Some(packed), _) => format!("#[repr(C, packed({packed}))]\n"),
        (_, Some(align)) => format!("#[repr(C, align({align}))]\n"),
        _ => "#[repr(C)]\n".to_owned(),
    };
    text += &format!("pub {} {name} {{\n", if record.is_union { "union" } else { "struct" });

    // The code's own names are claimed first, so that none of them has to give way to padding.
    let mut scope = Scope::default();
    let mut claim =
        |field: &Field| scope.claim(if field.name.is_empty() { "inner".into() } else { snake(&field.name) });
    let own: Vec<_> = plan.members.iter().map(|member| member_field(member).map(&mut claim)).collect();
    for (member, rust_name) in plan.members.iter().zip(own) {
        let rust_name = rust_name.unwrap_or_else(|| scope.claim("padding".to_owned()));
        let (ty, checked_name) = match member {
            Member::Typed(field) => (types.rust(&field.ty).unwrap_or_default(), checked_name(field, types)),
            Member::Padding(size) => (format!("[u8; {size}]"), None),
            Member::Bytes(field, problem) => {
                warnings.push(format!("field `{}` of `{key}` is declared as bytes: {problem}", field.name));
                text += &format!("    // These are the field's bytes: {problem}.\n");
                (format!("[u8; {}]", field.size), None)
            }
        };
        text += &field_attribute(&rust_name, checked_name, record);
        text += &format!("    pub {rust_name}: {ty},\n");
    }
    for (field, problem) in &plan.left_out {
        warnings.push(format!("field `{}` of `{key}` is left out: {problem}", field.name));
        text += &format!("    // `{}` is left out: {problem}.\n", field.name);
    }
    text += "}\n";
    if !has_default {
        text += &format!(
            "\nimpl Default for {name} {{\n    fn default() -> Self {{\n        \
             // SAFETY: a `ClStruct` is valid with any bits.\n        \
             unsafe {{ core::mem::zeroed() }}\n    }}\n}}\n"
        );
    }
    text
}

/// A module of constants. A Rust enum would be defined in C a second time, and could not hold flags that are
/// or-ed.
pub fn constants(name: &str, enumeration: &Enum, file: &mut Scope) -> String {
    let module = file.claim(snake(name.rsplit(' ').next().unwrap_or(name).trim_end_matches("_t")));
    let mut text = format!("/// The values of `{name}`.\n#[allow(dead_code)]\npub mod {module} {{\n");
    let mut scope = Scope::default();
    for (constant, value) in &enumeration.constants {
        // libclang extends the sign of every value.
        let value = match enumeration.integer {
            ScalarKind::U8 => (*value as u8).to_string(),
            ScalarKind::U16 => (*value as u16).to_string(),
            ScalarKind::U32 => (*value as u32).to_string(),
            ScalarKind::U64 => (*value as u64).to_string(),
            _ => value.to_string(),
        };
        let constant = scope.claim(snake(constant).to_uppercase());
        text += &format!("    pub const {constant}: {} = {value};\n", scalar(enumeration.integer));
    }
    text + "}\n"
}

fn member_field<'a>(member: &Member<'a>) -> Option<&'a Field> {
    match member {
        Member::Typed(field) | Member::Bytes(field, _) => Some(field),
        Member::Padding(_) => None,
    }
}

/// The field's name in C, if the device's compiler can compare it with the Rust field.
fn checked_name<'a>(field: &'a Field, types: &Types<'_>) -> Option<&'a str> {
    let has_twin = match innermost(&field.ty) {
        CType::Record(key) => types.interface.records[key].is_named,
        CType::Lookalike(_, name) => !name.starts_with("atomic_"),
        _ => true,
    };
    (has_twin && names::problem_with(&field.name).is_none()).then_some(&field.name)
}

fn field_attribute(rust_name: &str, checked_name: Option<&str>, record: &Record) -> String {
    // A field needs a C name even where it is not compared: one that C allows, and that no other field has.
    let is_anothers =
        record.fields.iter().any(|field| field.name == rust_name && snake(&field.name) != rust_name);
    let c_name = match checked_name {
        Some(name) => name.to_owned(),
        None if is_anothers || names::problem_with(rust_name).is_some() => format!("field_{rust_name}"),
        None => rust_name.to_owned(),
    };
    let unchecked = (record.is_named && checked_name.is_none()).then(|| "unchecked".to_owned());
    let name = (c_name != rust_name).then(|| format!("name = \"{c_name}\""));
    let settings: Vec<String> = unchecked.into_iter().chain(name).collect();
    if settings.is_empty() { String::new() } else { format!("    #[cl({})]\n", settings.join(", ")) }
}

fn has_default(member: &Member<'_>) -> bool {
    fn is_short(ty: &CType) -> bool {
        !matches!(ty, CType::Array(element, len) if *len > LONGEST_WITH_DEFAULT || !is_short(element))
    }
    match member {
        Member::Typed(field) => is_short(&field.ty),
        Member::Bytes(Field { size, .. }, _) | Member::Padding(size) => *size <= LONGEST_WITH_DEFAULT,
    }
}

fn holds_union(record: &Record, types: &Types<'_>) -> bool {
    let holds_one = |field: &Field| {
        matches!(
            innermost(&field.ty), CType::Record(key) if holds_union(&types.interface.records[key], types)
        )
    };
    record.is_union || record.fields.iter().any(holds_one)
}
