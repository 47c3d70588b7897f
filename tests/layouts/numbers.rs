//! Reaches each number in a value by Rust's own field access, and names it as C would.

use cl_runtime::Lanes;
use cl_runtime::prelude::*;

/// Is given a number's place and its value. It returns the new value.
pub type Visitor<'a> = &'a mut dyn FnMut(Path, u8) -> u8;

#[derive(Clone, Default)]
pub struct Path {
    text: String,
    pub lane: Option<usize>,
    pub is_half: bool,
}

impl Path {
    pub fn then(&self, step: &str) -> Self {
        Self { text: format!("{}{step}", self.text), ..Self::default() }
    }

    /// The way to the scalar or vector, and then to the lane. Without `cl_khr_fp16`, a vector of halves is a
    /// struct around an array.
    pub fn in_c(&self, has_fp16: bool) -> (&str, String) {
        let lane = match self.lane {
            Some(lane) if self.is_half && !has_fp16 => format!(".s[{lane}]"),
            Some(lane) => format!(".s{lane:x}"),
            None => String::new(),
        };
        (&self.text, lane)
    }
}

pub trait Numbers: ClType {
    fn visit(self, path: Path, visitor: Visitor<'_>) -> Self;
}

/// Any other value shows that the number was read from the wrong place.
fn small(value: f64) -> u8 {
    if f64::from(value as u8) == value { value as u8 } else { u8::MAX }
}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(
        impl Numbers for $scalar {
            fn visit(self, path: Path, visitor: Visitor<'_>) -> Self {
                visitor(path, small(self as f64)) as Self
            }
        }
    )*};
}

scalars!(i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);

/// Halves count by their bits, since a device may be unable to add them.
impl Numbers for f16 {
    fn visit(self, path: Path, visitor: Visitor<'_>) -> Self {
        Self::from_bits(self.to_bits().visit(Path { is_half: true, ..path }, visitor))
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn visit(mut self, path: Path, visitor: Visitor<'_>) -> Self {
        for (index, element) in self.iter_mut().enumerate() {
            *element = element.visit(path.then(&format!("[{index}]")), visitor);
        }
        self
    }
}

impl<T: Numbers + Lanes<N>, const N: usize> Numbers for Vector<T, N> {
    fn visit(mut self, path: Path, visitor: Visitor<'_>) -> Self {
        for lane in 0..N {
            self[lane] = self[lane].visit(Path { lane: Some(lane), ..path.clone() }, visitor);
        }
        self
    }
}

macro_rules! fields {
    ([$($generics:tt)*] $type:ty, $($member:tt $c_name:literal)*) => {
        impl $($generics)* Numbers for $type {
            #[allow(unused_unsafe)]
            fn visit(mut self, path: Path, visitor: Visitor<'_>) -> Self {
                // SAFETY: of a union, only one field is ever used, and it starts as zeros.
                $(self.$member = unsafe { self.$member }.visit(path.then(concat!(".", $c_name)), visitor);)*
                self
            }
        }
    };
}
