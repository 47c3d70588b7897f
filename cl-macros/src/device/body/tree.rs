//! The nodes of `cl_syntax::tree` as the macros build them, with names that they own.

use cl_syntax::tree;
pub use cl_syntax::tree::{Binding, Coercion, NodeId};

/// An expression. `Expr` is syn's.
pub type Tree = tree::Expr<String>;
pub type Kind = tree::ExprKind<String>;
pub type Arm = tree::Arm<String>;
pub type Bound = tree::Bound<String>;
pub type Call = tree::Call<String>;
pub type Code = tree::Code<String>;
pub type Function = tree::Function<String>;
pub type Loop = tree::Loop<String>;
pub type LoopHead = tree::LoopHead<String>;
pub type Pattern = tree::Pattern<String>;
pub type Statement = tree::Statement<String>;

/// A parameter or the left side of a `let`, with what its written type does to a reference.
pub type Param = (Pattern, Coercion);
