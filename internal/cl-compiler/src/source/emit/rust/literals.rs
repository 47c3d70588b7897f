//! Numbers and zeros, as literals with exactly their bits.

use super::code::Code;
use super::types::scalar_name;
use super::unit::Unit;
use crate::ir::{Number, Scalar, Type};

impl Unit<'_> {
    /// A literal of the number's own type. It is a constant expression, so it may be in a table.
    pub fn literal(&self, number: Number) -> Code {
        match number.ty {
            Scalar::Bool => Code::atom(if number.bits == 0 { "false" } else { "true" }),
            Scalar::F16 if self.device.fp16 => float(number.cast(Scalar::F32)).cast("half"),
            Scalar::F16 => integer(Number { ty: Scalar::U16, ..number }),
            Scalar::F32 | Scalar::F64 => float(number),
            _ => integer(number),
        }
    }

    /// What initialises a variable of this type to zero.
    pub fn zero_initialiser(&mut self, ty: &Type) -> String {
        match ty {
            Type::Array(_, 0) => "{}".to_owned(),
            Type::Array(element, _) => format!("{{{}}}", self.zero_initialiser(element)),
            Type::Struct(layout) => {
                let fields = layout.as_structure().into_iter().flat_map(|structure| &structure.fields);
                // C zeroes the other fields of a struct, but of a union only the one that is named.
                match fields.rev().max_by_key(|field| if ty.is_union() { field.layout.size() } else { 0 }) {
                    Some(field) => {
                        format!("{{.{} = {}}}", field.name, self.zero_initialiser(&Type::of(&field.layout)))
                    }
                    None => "{}".to_owned(),
                }
            }
            Type::Vector(..) if self.is_stored_half(ty) => "{{0}}".to_owned(),
            Type::Vector(..) => format!("({})(0)", self.type_name(ty)),
            Type::Scalar(Scalar::Bool) => "false".to_owned(),
            _ => "0".to_owned(),
        }
    }
}

/// An integer without its type, for where C converts it to the right one anyway.
pub(super) fn bare(number: Number) -> Option<Code> {
    let is_small = number.ty.is_integer() && number.whole().abs() <= i32::MAX.into();
    is_small.then(|| Code::atom(number.whole().to_string()))
}

fn integer(number: Number) -> Code {
    let (ty, value) = (number.ty, number.whole());
    let suffix = match (ty.bits(), ty.is_signed()) {
        (..32, _) => return Code::atom(value.to_string()).cast(scalar_name(ty)),
        (32, true) => "",
        (32, false) => "u",
        (_, true) => "L",
        (_, false) => "UL",
    };
    Code::atom(match value {
        // The digits after the minus sign would not fit in the type.
        _ if ty.is_signed() && value == ty.min() => format!("({}{suffix} - 1)", value + 1),
        _ if !ty.is_signed() && value > i32::MAX.into() => format!("{value:#x}{suffix}"),
        _ => format!("{value}{suffix}"),
    })
}

fn float(number: Number) -> Code {
    let is_single = number.ty == Scalar::F32;
    let (suffix, fraction_bits) = if is_single { ("f", 23) } else { ("", 52) };
    let value = number.real().abs();
    let magnitude = if value.is_nan() {
        let quiet_bit = 1 << (fraction_bits - 1);
        let kind = if number.bits & quiet_bit == 0 { "nans" } else { "nan" };
        format!("__builtin_{kind}{suffix}(\"{:#x}\")", number.bits & (quiet_bit - 1))
    } else if value.is_infinite() {
        // NVIDIA's `INFINITY` is no constant, so a table could not hold it.
        format!("__builtin_inf{suffix}()")
    } else if is_single {
        // Rust prints the shortest digits that read back as the same number.
        format!("{:?}f", value as f32)
    } else {
        format!("{value:?}")
    };
    let is_negative = number.bits >> (number.ty.bits() - 1) == 1;
    Code::atom(if is_negative { format!("-{magnitude}") } else { magnitude })
}
