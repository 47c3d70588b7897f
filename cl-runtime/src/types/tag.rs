//! Enums and booleans in device memory, where any bits may appear.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::EnumDescription;
use super::layout::Shape;
use super::scalar::Scalar;
use super::{ClType, Integer, Layout};

/// A fieldless enum that OpenCL C knows by `#define`s. Derive it with [`ClEnum`](macro@crate::ClEnum).
///
/// # Safety
///
/// Only the derive may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an OpenCL enum",
    note = "add `#[derive(ClEnum, Clone, Copy)]` to a fieldless enum"
)]
pub unsafe trait ClEnum: Copy + Send + Sync + 'static {
    /// The integer that holds it on the device: the enum's `repr`, or `i32`.
    type Repr: Integer;
    /// Every value, in the order of declaration.
    const ALL: &'static [Self];
    #[doc(hidden)]
    const DESCRIPTION: &'static EnumDescription;

    /// The discriminant.
    fn to_repr(self) -> Self::Repr;
}

/// An enum as structs and buffers hold it. A kernel can store any number there, so reading it checks.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Tag<E: ClEnum>(E::Repr);

impl<E: ClEnum> Tag<E> {
    /// The tag of `value`.
    pub fn new(value: E) -> Self {
        Self(value.to_repr())
    }

    /// The enum value, or `None` when the number is none of them.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// #[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
    /// enum Finish {
    ///     Matte,
    ///     Gloss,
    /// }
    ///
    /// assert_eq!(Tag::new(Finish::Gloss).get(), Some(Finish::Gloss));
    /// ```
    pub fn get(self) -> Option<E> {
        E::ALL.iter().copied().find(|value| value.to_repr() == self.0)
    }

    /// The stored number.
    pub fn raw(self) -> E::Repr {
        self.0
    }
}

// SAFETY: it is transparent over the integer that the layout names.
#[diagnostic::do_not_recommend]
unsafe impl<E: ClEnum> ClType for Tag<E> {
    const CL_ALIGN: usize = <E::Repr as ClType>::CL_ALIGN;

    fn layout() -> Layout {
        Layout::new(Shape::Enum(E::DESCRIPTION, <E::Repr as Scalar>::KIND))
    }
}

// SAFETY: it is transparent over an integer.
unsafe impl<E: ClEnum> bytemuck::Zeroable for Tag<E> {}
// SAFETY: it is transparent over an integer.
unsafe impl<E: ClEnum> bytemuck::Pod for Tag<E> {}

impl<E: ClEnum> From<E> for Tag<E> {
    fn from(value: E) -> Self {
        Self::new(value)
    }
}

impl<E: ClEnum + Default> Default for Tag<E> {
    fn default() -> Self {
        Self::new(E::default())
    }
}

impl<E: ClEnum> PartialEq for Tag<E> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<E: ClEnum> Eq for Tag<E> {}

impl<E: ClEnum> Hash for Tag<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<E: ClEnum> fmt::Debug for Tag<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match E::DESCRIPTION.values.iter().find(|value| value.number == self.0.into()) {
            Some(value) => f.write_str(value.rust_name),
            None => write!(f, "invalid {} ({})", E::DESCRIPTION.c_name, self.0),
        }
    }
}

/// A boolean as structs, buffers and parameters hold it: a `uint`, like `cl_bool`. All but 0 is true.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct ClBool(u32);

impl ClBool {
    /// 1 for true, 0 for false.
    pub const fn new(value: bool) -> Self {
        Self(value as u32)
    }

    /// Whether the stored number is not 0.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

// SAFETY: it is transparent over the integer that the layout names.
#[diagnostic::do_not_recommend]
unsafe impl ClType for ClBool {
    fn layout() -> Layout {
        u32::layout()
    }
}

// SAFETY: it is transparent over an integer.
unsafe impl bytemuck::Zeroable for ClBool {}
// SAFETY: it is transparent over an integer.
unsafe impl bytemuck::Pod for ClBool {}

impl From<bool> for ClBool {
    fn from(value: bool) -> Self {
        Self::new(value)
    }
}

impl From<ClBool> for bool {
    fn from(value: ClBool) -> Self {
        value.get()
    }
}

impl PartialEq for ClBool {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for ClBool {}

impl Hash for ClBool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl fmt::Debug for ClBool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.get(), f)
    }
}
