//! Chooses the variant's options: the numbers given with `-D`, and the macros that the code leaves to its
//! host.
//!
//! The default variant is always the program that was parsed, so a macro that was not given starts out
//! undefined.

use std::collections::BTreeSet;

use cl_syntax::names;

use super::c::directives::{Directives, Tests};
use super::c::interface::Interface;
use super::request::Define;
use super::rust::names::{Scope, snake};

/// Macros of host compilers, which shared headers test.
const HOST_MACROS: [&str; 5] = ["_WIN32", "_WIN64", "_MSC_VER", "_OPENMP", "WIN32"];

pub struct VariantOption {
    pub c_name: String,
    pub rust_name: String,
    pub value: Value,
    pub notes: Vec<String>,
}

/// An option's kind, with its default.
pub enum Value {
    /// Defined or not.
    Flag(bool),
    Number(Number),
    /// A number of this type, or undefined.
    Optional(&'static str, Option<Number>),
}

#[derive(Clone)]
pub struct Number {
    pub ty: &'static str,
    pub literal: String,
}

#[derive(Default)]
pub struct Macros {
    pub options: Vec<VariantOption>,
    /// The `-D`s that are not options, as directives.
    pub fixed: Vec<String>,
    /// The code's macros that would rewrite a name in the checks that follow it.
    pub in_the_way: Vec<String>,
}

pub fn choose(
    defines: &[Define],
    code: &Directives,
    interface: &Interface,
    warnings: &mut Vec<String>,
) -> Macros {
    let (mut macros, mut scope) = (Macros::default(), Scope::with(["device"]));
    let mut option = |name: &str, value, notes| VariantOption {
        c_name: name.to_owned(),
        rust_name: scope.claim(snake(name)),
        value,
        notes,
    };
    for define in defines {
        let can_be_option = names::problem_with(&define.name).is_none() && define.parameters.is_empty();
        match given_value(define, code).filter(|_| can_be_option) {
            Some(value) => macros.options.push(option(&define.name, value, Vec::new())),
            None => macros.fixed.push(define.directive()),
        }
    }
    for (name, tests) in &code.tested {
        if is_compilers(name)
            || code.defined.contains(name)
            || defines.iter().any(|define| define.name == *name)
        {
            continue;
        }
        let default = code.defaults.get(name);
        let value = match default.map(|text| number(text.trim_matches(['(', ')']))) {
            Some(Some(number)) => Value::Optional(number.ty, None),
            // A default such as `float` or `inline` is code.
            Some(None) => continue,
            None if tests.value || code.used.contains(name) => Value::Optional("i32", None),
            None => Value::Flag(false),
        };
        let mut fields = interface.records.values().flat_map(|record| &record.fields);
        if interface.kernel(name).is_some() || fields.any(|field| field.name == *name) {
            warnings.push(format!(
                "the macro `{name}` has no option, since a kernel or a field has the same name"
            ));
            continue;
        }
        let notes = default.map(|text| format!("With `None`, the code's own default holds: `{text}`."));
        macros.options.push(option(name, value, notes.into_iter().collect()));
    }
    macros
}

/// The names of fields, structs and kernels that the code goes on to define as macros.
pub fn in_the_way(code: &Directives, interface: &Interface) -> Vec<String> {
    let fields = interface.records.values().flat_map(|record| &record.fields).map(|field| &*field.name);
    let structs = interface.records.keys().filter_map(|key| key.rsplit(' ').next());
    let declared = fields.chain(structs).chain(interface.kernels.iter().map(|kernel| &*kernel.name));
    let taken: BTreeSet<&str> = declared.filter(|name| code.defined.contains(*name)).collect();
    taken.into_iter().map(str::to_owned).collect()
}

/// Whether the macro is for a compiler to define, and not for a host program.
fn is_compilers(name: &str) -> bool {
    let has_reserved_start = ["__", "cl_", "cles_"].iter().any(|start| name.starts_with(start));
    has_reserved_start || HOST_MACROS.contains(&name) || names::problem_with(name).is_some()
}

fn given_value(define: &Define, code: &Directives) -> Option<Value> {
    let Tests { presence, value } = code.tested.get(&define.name).copied().unwrap_or_default();
    // The code overrides it, which an option would not allow.
    if code.defined.contains(&define.name) && !presence {
        return None;
    }
    if define.value.is_none() && !value && !code.used.contains(&define.name) {
        return Some(Value::Flag(true));
    }
    let number = number(define.value.as_deref().unwrap_or("1"))?;
    let absence_matters = presence && !code.defaults.contains_key(&define.name);
    Some(if absence_matters { Value::Optional(number.ty, Some(number)) } else { Value::Number(number) })
}

/// A literal that an option gives back to C with the same type and value. `16u`, `010` and `0.5` are not
/// such.
fn number(text: &str) -> Option<Number> {
    if let Some(integer) = text.parse::<i64>().ok().filter(|integer| integer.to_string() == text) {
        let ty = if i32::try_from(integer).is_ok() { "i32" } else { "i64" };
        return Some(Number { ty, literal: text.to_owned() });
    }
    let digits = text.strip_suffix(['f', 'F']).filter(|digits| digits.contains(['.', 'e', 'E']))?;
    let float = digits.parse::<f32>().ok().filter(|float| float.is_finite())?;
    Some(Number { ty: "f32", literal: format!("{float:?}") })
}
