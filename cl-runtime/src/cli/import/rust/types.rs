//! The Rust type for each C type.

use std::collections::BTreeMap;

use super::names::{Scope, camel};
use crate::cli::import::c::interface::{AddressSpace, CType, Interface};
use crate::types::scalar_kind::ScalarKind;

pub struct Types<'a> {
    pub interface: &'a Interface,
    /// Each struct's name in Rust, by its key.
    names: BTreeMap<&'a str, String>,
}

impl<'a> Types<'a> {
    pub fn new(interface: &'a Interface, scope: &mut Scope) -> Self {
        let names = interface.records.keys().map(|key| (key.as_str(), scope.claim(camel(key)))).collect();
        Self { interface, names }
    }

    pub fn name(&self, key: &str) -> &str {
        &self.names[key]
    }

    /// The type as a value in memory, if Rust has one.
    pub fn rust(&self, ty: &CType) -> Option<String> {
        Some(match ty {
            CType::Scalar(kind) | CType::Lookalike(kind, _) => scalar(*kind).to_owned(),
            CType::Vector(kind, lanes) => vector(*kind, *lanes),
            CType::Array(element, len @ 1..) => format!("[{}; {len}]", self.rust(element)?),
            CType::Record(key) => self.name(key).to_owned(),
            // The other spaces' pointers have no one size.
            CType::Pointer(pointee)
                if matches!(pointee.space, AddressSpace::Global | AddressSpace::Generic) =>
            {
                format!("DevicePtr<{}>", self.rust(&pointee.ty).as_deref().unwrap_or("u8"))
            }
            _ => return None,
        })
    }

    /// The alignment of the Rust type.
    pub fn align(&self, ty: &CType) -> usize {
        match ty {
            CType::Scalar(kind) | CType::Lookalike(kind, _) => kind.size(),
            CType::Vector(kind, lanes) => kind.size() * lanes.next_power_of_two(),
            CType::Array(element, _) => self.align(element),
            CType::Record(key) => self.interface.records[key].align,
            CType::Pointer(_) => size_of::<u64>(),
            _ => 1,
        }
    }

    /// The type's name in C, if it has one.
    pub fn c(&self, ty: &CType) -> Option<String> {
        Some(match ty {
            CType::Void => "void".to_owned(),
            CType::Scalar(kind) => kind.c_name().to_owned(),
            CType::Lookalike(_, name) => name.clone(),
            CType::Vector(kind, lanes) => format!("{}{lanes}", kind.c_name()),
            // A declarator would have to go round the parameter's name.
            CType::Array(element, len) => format!("__typeof__({}[{len}])", self.c(element)?),
            CType::Record(key) if self.interface.records[key].is_named => key.clone(),
            CType::Pointer(pointee) => {
                let space = match pointee.space {
                    AddressSpace::Global => "__global",
                    AddressSpace::Local => "__local",
                    AddressSpace::Constant => "__constant",
                    AddressSpace::Generic => "__generic",
                    AddressSpace::Private => "__private",
                };
                let constness = if pointee.is_const { " const" } else { "" };
                let volatility = if pointee.is_volatile { " volatile" } else { "" };
                let (qualifiers, target) = (format!("{space}{constness}{volatility}"), self.c(&pointee.ty)?);
                match pointee.ty {
                    CType::Pointer(_) => format!("{target} {qualifiers}*"),
                    _ => format!("{qualifiers} {target}*"),
                }
            }
            _ => return None,
        })
    }
}

/// The type itself, or what its arrays hold.
pub fn innermost(ty: &CType) -> &CType {
    match ty {
        CType::Array(element, _) => innermost(element),
        _ => ty,
    }
}

/// The type in a message.
pub fn described(ty: &CType) -> String {
    match innermost(ty) {
        CType::Other(words) => words.clone(),
        CType::Image(shape, _) => format!("`{shape}`"),
        CType::Pointer(pointee) if matches!(innermost(&pointee.ty), CType::Other(_) | CType::Record(_)) => {
            format!("a pointer to {}", described(&pointee.ty))
        }
        CType::Pointer(_) => "a pointer that is not `__global`".to_owned(),
        CType::Record(_) => "a struct that C has no name for".to_owned(),
        _ => "an array with no length".to_owned(),
    }
}

pub fn scalar(kind: ScalarKind) -> &'static str {
    match kind {
        ScalarKind::I8 => "i8",
        ScalarKind::U8 => "u8",
        ScalarKind::I16 => "i16",
        ScalarKind::U16 => "u16",
        ScalarKind::I32 => "i32",
        ScalarKind::U32 => "u32",
        ScalarKind::I64 => "i64",
        ScalarKind::U64 => "u64",
        ScalarKind::F16 => "f16",
        ScalarKind::F32 => "f32",
        ScalarKind::F64 => "f64",
    }
}

pub fn vector(kind: ScalarKind, lanes: usize) -> String {
    format!("{}{lanes}", camel(kind.c_name()))
}
