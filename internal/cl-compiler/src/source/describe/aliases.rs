//! Other C names for types: a variant's or a component's type parameters.

use crate::types::Layout;
use crate::types::layout::Shape;
use crate::types::scalar_kind::ScalarKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AliasKind {
    Plain,
    /// A `Real` or `Integer`: the code computes with it, and gets its vectors and limits.
    Number,
    /// The program's own code defines it.
    Extern,
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub name: String,
    pub layout: Layout,
    pub kind: AliasKind,
}

impl Alias {
    pub fn is_half(&self) -> bool {
        self.layout == Layout(Shape::Scalar(ScalarKind::F16))
    }
}
