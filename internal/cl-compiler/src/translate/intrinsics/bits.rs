//! The same bytes as another type: `transmute`, and a 128-bit integer's `to_le_bytes` and its kin.
//!
//! The value is taken apart into its numbers, and each number of the result is put together from those that
//! overlap it. No memory is involved, so the value may stay in registers.
//!
//! ```text
//! transmute::<[u16; 2], f32>(x)     f32::from_bits(x[0] as u32 | (x[1] as u32) << 16)
//! ```
//!
//! Invariant: the bytes are in little-endian order, as on the host and on every device that is taken.

use super::request::reinterpreted;
use crate::ir::{BinaryOp, Expr, Op, Scalar, Type};
use crate::translate::builder::Builder;
use crate::translate::shape::{Shape, Value};
use crate::translate::state::Flow;

/// The code grows with the size, so a limit keeps a mistake from taking minutes to build.
const MOST_BYTES: u64 = 1024;

const NOT_PLAIN: &str = "a device transmutes only numbers, vectors, `ClStruct`s and arrays of those, with no \
    pointer or union inside; take the value apart, or use `to_bits`";

pub(super) fn transmuted(builder: &mut Builder, value: &Value, to: &Type) -> Flow<Value> {
    let ([leaf], true) = (&value.leaves[..], is_one_value(&value.shape)) else {
        return builder.refuse(NOT_PLAIN);
    };
    if to.size() > MOST_BYTES {
        return builder
            .refuse(format_args!("a device transmutes at most {MOST_BYTES} bytes; do it in parts"));
    }
    let (whole, mut pieces) = (builder.pinned("bits", leaf.clone()), Vec::new());
    take_apart(builder, whole, 0, &mut pieces)?;
    put_together(builder, to, 0, &pieces).map(Value::from)
}

/// An enum may have one leaf too, but not the host's bytes.
fn is_one_value(shape: &Shape) -> bool {
    match shape {
        Shape::Array(element, _) => is_one_value(element),
        _ => matches!(shape, Shape::Leaf(_)),
    }
}

/// Where each field or element of a type starts, and its type.
fn parts(builder: &Builder, ty: &Type) -> Flow<Vec<(u64, Type)>> {
    match ty {
        Type::Array(_, len) | Type::Vector(_, len) => {
            Ok((0..*len as u64).map(|index| (index * ty.element().size(), ty.element())).collect())
        }
        Type::Struct(_) if !ty.is_union() => {
            Ok(ty.placed_fields().map(|(ty, offset)| (offset as u64, ty)).collect())
        }
        _ => builder.refuse(NOT_PLAIN),
    }
}

/// Adds each number in the value as an unsigned integer, with its offset.
fn take_apart(builder: &Builder, value: Expr, start: u64, pieces: &mut Vec<(u64, Expr)>) -> Flow<()> {
    if let Some(scalar) = value.ty.as_scalar() {
        let unsigned = scalar.unsigned();
        let bits = if scalar.is_float() {
            reinterpreted(value, Type::Scalar(unsigned))
        } else {
            value.cast(unsigned)
        };
        pieces.push((start, bits));
        return Ok(());
    }
    for (index, (offset, _)) in parts(builder, &value.ty)?.into_iter().enumerate() {
        let part = match value.ty {
            Type::Struct(_) => value.clone().field(index),
            _ => value.clone().index(Expr::size(index)),
        };
        take_apart(builder, part, start + offset, pieces)?;
    }
    Ok(())
}

fn put_together(builder: &Builder, ty: &Type, start: u64, pieces: &[(u64, Expr)]) -> Flow<Expr> {
    let Some(scalar) = ty.as_scalar() else {
        let each = |(offset, ty)| put_together(builder, &ty, start + offset, pieces);
        let parts: Vec<Expr> = parts(builder, ty)?.into_iter().map(each).collect::<Flow<_>>()?;
        return Ok(if parts.is_empty() { Expr::zero(ty) } else { Expr::new(Op::Compose, parts, ty.clone()) });
    };
    let (unsigned, bytes) = (scalar.unsigned(), |count: u64| Expr::whole(Scalar::U32, (8 * count).into()));
    let overlaps =
        |(offset, piece): &&(u64, Expr)| *offset < start + ty.size() && start < offset + piece.ty.size();
    let bits = pieces.iter().filter(overlaps).fold(Expr::whole(unsigned, 0), |bits, (offset, piece)| {
        let piece = piece.clone().binary(BinaryOp::ShiftRight, bytes(start.saturating_sub(*offset)));
        bits.or(piece.cast(unsigned).binary(BinaryOp::ShiftLeft, bytes(offset.saturating_sub(start))))
    });
    Ok(match scalar {
        Scalar::Bool => bits.equals(Expr::whole(unsigned, 0)).negated(),
        _ if scalar.is_float() => reinterpreted(bits, ty.clone()),
        _ => bits.cast(scalar),
    })
}
