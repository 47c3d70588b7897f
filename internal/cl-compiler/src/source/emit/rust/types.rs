//! How the IR's types are written.
//!
//! A device without `cl_khr_fp16` holds an `f16` as its bits, in a `ushort`. `halves` computes with it.

use super::unit::Unit;
use crate::ir::{Memory, Scalar, Type};

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::Isize if isize::BITS == 32 => "int",
        Scalar::Usize if usize::BITS == 32 => "uint",
        Scalar::I64 | Scalar::Isize => "long",
        Scalar::U64 | Scalar::Usize => "ulong",
        Scalar::F16 => "half",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

/// With a space after it, or nothing for private memory.
pub(super) fn qualifier(memory: Memory) -> &'static str {
    match memory {
        Memory::Private => "",
        Memory::Local => "__local ",
        Memory::Global => "__global ",
        Memory::Constant => "__constant ",
    }
}

impl Unit<'_> {
    pub fn type_name(&mut self, ty: &Type) -> String {
        self.declaration(ty, "", "")
    }

    /// Declares `declarator` as a `ty` with these qualifiers, which end in a space.
    pub fn declaration(&mut self, ty: &Type, qualifiers: &str, declarator: &str) -> String {
        let name = match ty {
            Type::Array(element, len) => {
                let is_pointee = declarator.starts_with('*');
                let declarator = if is_pointee { &format!("({declarator})") } else { declarator };
                // C has no empty arrays.
                return self.declaration(element, qualifiers, &format!("{declarator}[{}]", len.max(&1)));
            }
            Type::Pointer(memory, target) => {
                return self.declaration(target, qualifier(*memory), &format!("*{qualifiers}{declarator}"));
            }
            Type::Scalar(Scalar::F16) if !self.device.fp16 => "ushort".to_owned(),
            Type::Vector(Scalar::F16, lanes) if !self.device.fp16 => format!("clrt_half{lanes}"),
            Type::Scalar(scalar) => scalar_name(*scalar).to_owned(),
            Type::Vector(lane, lanes) => format!("{}{lanes}", scalar_name(*lane)),
            Type::Struct(layout) => self.type_names.of(layout),
            Type::Image { dimensions, is_writable: true } => format!("__write_only image{dimensions}d_t"),
            Type::Image { dimensions, .. } => format!("__read_only image{dimensions}d_t"),
            Type::Sampler => "sampler_t".to_owned(),
        };
        let rest = declarator.trim_start_matches('*');
        let stars = &declarator[..declarator.len() - rest.len()];
        format!("{qualifiers}{name}{stars} {rest}").trim_end().to_owned()
    }

    /// Whether it is an `f16`, or a vector of them, that the device can only store.
    pub fn is_stored_half(&self, ty: &Type) -> bool {
        ty.lane() == Some(Scalar::F16) && !self.device.fp16
    }
}
