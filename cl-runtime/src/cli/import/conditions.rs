//! Finds the kernels and parameters that only some variants have.
//!
//! The code is parsed again with one switch changed at a time, and what comes or goes gets an `#[only_if]`.
//! What needs two changes at once is not found. The device's compiler refuses a variant whose parameters then
//! differ.

use super::c::directives::Directives;
use super::c::interface::{Interface, Kernel, Param};
use super::c::parser::{Bodies, Parser};
use super::options::{Value, VariantOption};
use crate::error::Result;

/// One way to depart from the default variant.
struct Switch {
    macro_name: String,
    /// The directives that make the change.
    directives: String,
    /// Rust conditions: for the variants with the change, and for the others.
    changed: String,
    unchanged: String,
}

struct Merger<'a> {
    parser: &'a Parser,
    switches: &'a [Switch],
    /// The default variant.
    base: &'a Interface,
    merged: Interface,
}

/// The interface with what other variants add to it. A change that Rust's types cannot follow gets a warning.
pub fn add(
    parser: &Parser,
    base: &Interface,
    options: &mut [VariantOption],
    code: &Directives,
    warnings: &mut Vec<String>,
) -> Result<Interface> {
    let of_options = options.iter().filter_map(|option| switch_of(option, code));
    let extensions =
        code.tested.keys().filter(|name| name.starts_with("cl_") || *name == "__IMAGE_SUPPORT__");
    let switches: Vec<Switch> =
        of_options.chain(extensions.flat_map(|name| switches_of_extension(name))).collect();
    let mut merger = Merger { parser, switches: &switches, base, merged: base.clone() };
    if switches.is_empty() {
        return Ok(merger.merged);
    }
    // Most switches change only bodies, and a parse that skips those is much faster.
    let usual = parser.parse("", Bodies::Skipped)?;
    for switch in &switches {
        // A switch may be for another language, or need a header or a macro that was not given.
        let Ok(quick) = parser.parse(&switch.directives, Bodies::Skipped) else { continue };
        if quick.errors.len() > usual.errors.len() || quick.interface == usual.interface {
            continue;
        }
        let other = parser.parse(&switch.directives, Bodies::Parsed)?.interface;
        let Some(retyped) = merger.merge(switch, other) else { continue };
        let name = &switch.macro_name;
        warnings
            .push(format!("`{name}` changes the type of {retyped}, which is declared for one setting only"));
        if let Some(option) = options.iter_mut().find(|option| option.c_name == *name) {
            option
                .notes
                .push(format!("It changes the type of {retyped}; for another setting, import again."));
        }
    }
    Ok(merger.merged)
}

fn has(params: &[Param], wanted: &Param) -> bool {
    params.iter().any(|param| param.is_same(wanted))
}

/// The switch of an option that is on or off. Other numbers have too many values to try.
fn switch_of(option: &VariantOption, code: &Directives) -> Option<Switch> {
    let VariantOption { c_name, rust_name: name, .. } = option;
    let tests = code.tested.get(c_name)?;
    let opposite =
        |literal: &str| [("0", "1"), ("1", "0")].iter().find(|pair| pair.0 == literal).map(|pair| pair.1);
    let (text, changed, unchanged) = match &option.value {
        Value::Flag(false) => (Some("1"), name.clone(), format!("!{name}")),
        Value::Flag(true) => (None, format!("!{name}"), name.clone()),
        Value::Number(number) => {
            let other = opposite(&number.literal)?;
            (Some(other), format!("{name} == {other}"), format!("{name} != {other}"))
        }
        Value::Optional(_, Some(_)) => (None, format!("{name}.is_none()"), format!("{name}.is_some()")),
        Value::Optional(_, None) if !tests.value && !code.defaults.contains_key(c_name) => {
            (Some("1"), format!("{name}.is_some()"), format!("{name}.is_none()"))
        }
        Value::Optional(_, None) => {
            let other = opposite(code.defaults.get(c_name).map_or("0", String::as_str))?;
            (Some(other), format!("{name} == Some({other})"), format!("{name} != Some({other})"))
        }
    };
    Some(Switch::new(c_name, text, changed, unchanged))
}

/// Both ways, since libclang has most extensions but not all. The way that changes nothing finds nothing.
fn switches_of_extension(name: &str) -> [Switch; 2] {
    let has = match name {
        "__IMAGE_SUPPORT__" => "device.images".to_owned(),
        "cl_khr_fp64" => "device.fp64".to_owned(),
        "cl_khr_fp16" => "device.fp16".to_owned(),
        _ => format!("device.has_extension({name:?})"),
    };
    let lacks = format!("!{has}");
    [Switch::new(name, None, lacks.clone(), has.clone()), Switch::new(name, Some("1"), has, lacks)]
}

impl Switch {
    fn new(name: &str, text: Option<&str>, changed: String, unchanged: String) -> Self {
        let define = text.map(|text| format!("#define {name} {text}\n")).unwrap_or_default();
        Self {
            macro_name: name.to_owned(),
            directives: format!("#undef {name}\n{define}"),
            changed,
            unchanged,
        }
    }
}

impl Merger<'_> {
    /// Adds what differs in `other`. Returns the first thing that has another type there.
    fn merge(&mut self, switch: &Switch, other: Interface) -> Option<String> {
        let mut retyped = None;
        for (index, usual) in self.base.kernels.iter().enumerate() {
            let Some(kernel) = other.kernel(&usual.name) else {
                self.merged.kernels[index].only_if.push(switch.unchanged.clone());
                continue;
            };
            let is_retyped =
                |param: &&Param| usual.params.iter().any(|old| old.name == param.name && old.ty != param.ty);
            match kernel.params.iter().find(is_retyped) {
                Some(param) => _ = retyped.get_or_insert(format!("`{}` in `{}`", param.name, kernel.name)),
                None => self.merge_params(index, switch, kernel),
            }
        }
        for kernel in other.kernels.iter().filter(|kernel| self.base.kernel(&kernel.name).is_none()) {
            match self.merged.kernels.iter_mut().find(|known| known.name == kernel.name) {
                Some(known) => allow_too(&mut known.only_if, switch),
                None => self
                    .merged
                    .kernels
                    .push(Kernel { only_if: vec![switch.changed.clone()], ..kernel.clone() }),
            }
        }
        for (key, record) in other.records {
            if *self.merged.records.entry(key.clone()).or_insert_with(|| record.clone()) != record {
                retyped.get_or_insert(format!("`{key}`"));
            }
        }
        for (name, enumeration) in other.enums {
            self.merged.enums.entry(name).or_insert(enumeration);
        }
        retyped
    }

    fn merge_params(&mut self, index: usize, switch: &Switch, other: &Kernel) {
        let usual = &self.base.kernels[index].params;
        let mut params = std::mem::take(&mut self.merged.kernels[index].params);
        for param in params.iter_mut().filter(|param| has(usual, param) && !has(&other.params, param)) {
            param.only_if.push(switch.unchanged.clone());
        }
        let mut place = 0;
        for param in &other.params {
            if let Some(known) = params.iter().position(|known| known.is_same(param)) {
                if !has(usual, param) {
                    allow_too(&mut params[known].only_if, switch);
                }
                place = known + 1;
                continue;
            }
            // Other switches may have added parameters at the same place.
            let is_earlier = |known: &&Param| {
                !has(&other.params, known) && !self.comes_before(&other.name, (param, switch), known)
            };
            place += params[place..].iter().take_while(is_earlier).count();
            params.insert(place, Param { only_if: vec![switch.changed.clone()], ..param.clone() });
            place += 1;
        }
        self.merged.kernels[index].params = params;
    }

    /// Whether `new` comes before `known` in a variant that has both.
    fn comes_before(&self, kernel: &str, (new, switch): (&Param, &Switch), known: &Param) -> bool {
        let first_reason = known.only_if.first().and_then(|condition| condition.split(" || ").next());
        let Some(adder) = self.switches.iter().find(|other| Some(&*other.changed) == first_reason) else {
            return false;
        };
        let both = self.parser.parse(&format!("{}{}", adder.directives, switch.directives), Bodies::Skipped);
        let Some(params) = both.ok().and_then(|both| Some(both.interface.kernel(kernel)?.params.clone()))
        else {
            return false;
        };
        let position = |wanted: &Param| params.iter().position(|param| param.is_same(wanted));
        position(new).zip(position(known)).is_some_and(|(new, known)| new < known)
    }
}

/// Widens the one condition of something that the default variant lacks.
fn allow_too(only_if: &mut [String], switch: &Switch) {
    only_if.iter_mut().for_each(|condition| *condition += &format!(" || {}", switch.changed));
}
