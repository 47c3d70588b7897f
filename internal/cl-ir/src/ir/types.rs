//! The types of single C values. Tuples, enums and slices have been taken apart before they reach the IR.

use std::sync::Arc;

use crate::types::Layout;
use crate::types::layout::Shape;
use crate::types::scalar_kind::ScalarKind;

/// A number or a truth value. `usize` is as wide as the host's, whatever the device's addresses are, so that
/// a kernel gives the host's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    Isize,
    Usize,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub fn of(kind: ScalarKind) -> Self {
        use Scalar::*;
        [I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64][kind as usize]
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
            Self::Isize | Self::Usize => usize::BITS,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::Isize)
    }

    /// The unsigned integer of the same width.
    pub fn unsigned(self) -> Self {
        match self {
            Self::Isize | Self::Usize => Self::Usize,
            Self::Bool | Self::I8 | Self::U8 => Self::U8,
            Self::I16 | Self::U16 | Self::F16 => Self::U16,
            Self::I32 | Self::U32 | Self::F32 => Self::U32,
            Self::I64 | Self::U64 | Self::F64 => Self::U64,
        }
    }

    /// The smallest value of an integer or `bool`.
    pub fn min(self) -> i128 {
        if self.is_signed() { -(1 << (self.bits() - 1)) } else { 0 }
    }

    /// The largest value of an integer or `bool`.
    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits()) - 1
    }
}

/// An address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Private,
    Local,
    Global,
    Constant,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, usize),
    /// A struct or union that the host shares.
    Struct(Layout),
    Array(Arc<Type>, usize),
    Pointer(Memory, Arc<Type>),
    Image {
        dimensions: usize,
        is_writable: bool,
    },
    Sampler,
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const USIZE: Self = Self::Scalar(Scalar::Usize);

    pub fn of(layout: &Layout) -> Self {
        match &layout.0 {
            Shape::Scalar(kind) | Shape::Enum(_, kind) => Self::Scalar(Scalar::of(*kind)),
            Shape::Vector(kind, lanes) => Self::Vector(Scalar::of(*kind), *lanes),
            Shape::Array(element, len) => Self::of(element).array(*len),
            Shape::Pointer(target) => Self::of(&target()).pointer(Memory::Global),
            Shape::Struct(_) => Self::Struct(layout.clone()),
        }
    }

    pub fn array(self, len: usize) -> Self {
        Self::Array(Arc::new(self), len)
    }

    pub fn pointer(self, memory: Memory) -> Self {
        Self::Pointer(memory, Arc::new(self))
    }

    pub fn as_scalar(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    /// The scalar itself, or that of a vector's lanes.
    pub fn lane(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) | Self::Vector(scalar, _) = self { Some(*scalar) } else { None }
    }

    /// A scalar or vector of the same width, with other lanes.
    pub fn with_lane(&self, lane: Scalar) -> Self {
        if let Self::Vector(_, lanes) = self { Self::Vector(lane, *lanes) } else { Self::Scalar(lane) }
    }

    /// What indexing it gives. Any other type stands for itself.
    pub fn element(&self) -> Self {
        match self {
            Self::Array(element, _) | Self::Pointer(_, element) => (**element).clone(),
            Self::Vector(lane, _) => Self::Scalar(*lane),
            other => other.clone(),
        }
    }

    /// The types of a struct's fields; none for any other type.
    pub fn fields(&self) -> Vec<Self> {
        self.placed_fields().map(|(ty, _)| ty).collect()
    }

    /// The same, each with its offset in bytes.
    pub fn placed_fields(&self) -> impl Iterator<Item = (Self, usize)> {
        let structure = if let Self::Struct(layout) = self { layout.as_structure() } else { None };
        let fields = structure.into_iter().flat_map(|structure| &structure.fields);
        fields.map(|field| (Self::of(&field.layout), field.offset))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(..))
    }

    pub fn is_union(&self) -> bool {
        matches!(self, Self::Struct(layout) if layout.as_structure().is_some_and(|found| found.is_union))
    }

    /// Whether it is an image or a sampler, which C passes on but cannot store.
    pub fn is_handle(&self) -> bool {
        matches!(self, Self::Image { .. } | Self::Sampler)
    }

    pub fn holds_array(&self) -> bool {
        self.is_array() || self.fields().iter().any(Self::holds_array)
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => u64::from(scalar.bits().div_ceil(8)),
            Self::Vector(lane, lanes) => u64::from(lane.bits() / 8) * lanes.next_power_of_two() as u64,
            Self::Struct(layout) => layout.size() as u64,
            Self::Array(element, len) => element.size().saturating_mul(*len as u64),
            Self::Pointer(..) | Self::Image { .. } | Self::Sampler => 8,
        }
    }
}
