//! Expressions. They have no effects and cannot fault, so they may be shared, repeated and dropped.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::number::Number;
use super::operators::{BinaryOp, Builtin, UnaryOp};
use super::types::{Memory, Scalar, Type};

#[derive(Debug)]
pub struct Variable {
    /// Unique in its program, and below [`Program::variable_count`](super::Program::variable_count).
    pub id: usize,
    /// The user's name for it, if it has come to have one. Several variables may have the same.
    pub name: OnceLock<String>,
    /// A word for what it holds, which serves as its name otherwise.
    pub job: &'static str,
    pub ty: Type,
    pub memory: Memory,
    /// Otherwise it keeps the value that it is first given for as long as anything can read it.
    pub is_mutable: bool,
}

impl Variable {
    /// The job of a local array that starts with no value. Every other is zeroed by the code that makes it.
    pub const SCRATCH: &str = "scratch";
    /// That of the scratch memory of a tile's operation.
    pub const SLABS: &str = "slabs";

    /// One that a pass adds to a program, which had `count` of them.
    pub fn private(count: &mut usize, job: &'static str, ty: Type, is_mutable: bool) -> Arc<Self> {
        *count += 1;
        Arc::new(Self { id: *count - 1, name: OnceLock::new(), job, ty, memory: Memory::Private, is_mutable })
    }

    pub fn is_scratch(&self) -> bool {
        self.job == Self::SCRATCH || self.job == Self::SLABS
    }
}

/// A function, by its index in the program.
pub type FunctionId = usize;

#[derive(Clone, Debug)]
pub struct Expr(Arc<Node>);

#[derive(Debug)]
pub struct Node {
    pub op: Op,
    pub args: Vec<Expr>,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Op {
    /// With `true`, it comes from an option, a `const` or an array's type, so functions are specialised for
    /// it.
    Number(Number, bool),
    /// The value whose bits are all zero.
    Zero,
    Variable(Arc<Variable>),
    Field(usize),
    /// An element of an array, a vector or a pointer.
    Index,
    Address,
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// A sum, difference or product of `i32`s that is proved not to overflow.
    Exact(BinaryOp),
    /// Rust's `as`, lane by lane for vectors.
    Cast,
    /// A condition, and the values for true and false. Only the chosen one is evaluated.
    Select,
    /// A vector, struct or array, from all its parts, or a union from its first field.
    Compose,
    /// A vector or array whose elements are all the same.
    Repeat,
    Builtin(Builtin),
    /// Of a function with one result and no effect.
    Call(FunctionId),
}

impl Deref for Expr {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Expr {
    /// The node as it is. The constructors in `passes::constants` simplify, and are the usual way.
    pub fn new(op: Op, args: Vec<Expr>, ty: Type) -> Self {
        Self(Arc::new(Node { op, args, ty }))
    }

    pub fn number(number: Number) -> Self {
        Self::new(Op::Number(number, false), Vec::new(), Type::Scalar(number.ty))
    }

    /// A number that functions are specialised for.
    pub fn fixed(number: Number) -> Self {
        Self::new(Op::Number(number, !number.ty.is_float()), Vec::new(), Type::Scalar(number.ty))
    }

    pub fn whole(ty: Scalar, value: i128) -> Self {
        Self::number(Number::wrapping(Scalar::I64, value).cast(ty))
    }

    pub fn size(value: usize) -> Self {
        Self::whole(Scalar::Usize, value as i128)
    }

    pub fn truth(value: bool) -> Self {
        Self::number(Number::truth(value))
    }

    pub fn zero(ty: &Type) -> Self {
        match ty {
            Type::Scalar(scalar) => Self::whole(*scalar, 0),
            _ => Self::new(Op::Zero, Vec::new(), ty.clone()),
        }
    }

    pub fn variable(variable: &Arc<Variable>) -> Self {
        Self::new(Op::Variable(variable.clone()), Vec::new(), variable.ty.clone())
    }

    pub fn builtin(builtin: Builtin, args: Vec<Expr>, ty: Type) -> Self {
        Self::new(Op::Builtin(builtin), args, ty)
    }

    /// Tells this node from every other that is alive, however alike they are.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    pub fn as_number(&self) -> Option<Number> {
        if let Op::Number(number, _) = self.op { Some(number) } else { None }
    }

    pub fn as_whole(&self) -> Option<i128> {
        self.as_number().filter(|number| !number.ty.is_float()).map(Number::whole)
    }

    pub fn as_truth(&self) -> Option<bool> {
        self.as_whole().map(|value| value != 0)
    }

    pub fn as_variable(&self) -> Option<&Arc<Variable>> {
        if let Op::Variable(variable) = &self.op { Some(variable) } else { None }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.op, Op::Number(_, true))
    }

    /// Whether it is known in full.
    pub fn is_constant(&self) -> bool {
        matches!(self.op, Op::Number(..) | Op::Zero | Op::Compose | Op::Repeat)
            && self.args.iter().all(Self::is_constant)
    }

    /// Whether it is a pointer's element.
    pub fn is_load(&self) -> bool {
        matches!(self.op, Op::Index) && matches!(self.args[0].ty, Type::Pointer(..))
    }

    /// The variable that it is a part of, unless it is reached through a pointer or is no place at all.
    pub fn root(&self) -> Option<&Arc<Variable>> {
        match &self.op {
            Op::Field(_) | Op::Index if !self.is_load() => self.args[0].root(),
            _ => self.as_variable(),
        }
    }

    /// Where it is stored; `None` for a value that is only computed.
    pub fn memory(&self) -> Option<Memory> {
        match &self.op {
            Op::Variable(variable) => Some(variable.memory),
            Op::Field(_) | Op::Index => match self.args[0].ty {
                Type::Pointer(memory, _) => Some(memory),
                _ => self.args[0].memory(),
            },
            _ => None,
        }
    }

    /// Whether it gives the same value wherever it is evaluated later.
    pub fn is_stable(&self) -> bool {
        match &self.op {
            Op::Variable(variable) => !variable.is_mutable,
            Op::Address => self.args[0].is_stable_place(),
            Op::Index if self.is_load() => false,
            // These may read what a pointer leads to.
            Op::Call(_) | Op::Builtin(Builtin::LoadVector) => {
                self.args.iter().all(|arg| arg.is_stable() && !matches!(arg.ty, Type::Pointer(..)))
            }
            _ => self.args.iter().all(Self::is_stable),
        }
    }

    /// Whether it names the same place wherever it is evaluated later.
    pub fn is_stable_place(&self) -> bool {
        match &self.op {
            Op::Variable(_) => true,
            Op::Index if self.is_load() => self.args.iter().all(Self::is_stable),
            Op::Index => self.args[0].is_stable_place() && self.args[1].is_stable(),
            Op::Field(_) => self.args[0].is_stable_place(),
            _ => self.is_stable(),
        }
    }

    /// Calls `visit` with this expression and each one inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }

    /// A copy in which each outermost part that `replacement` has an answer for is replaced by that.
    pub fn replaced(&self, replacement: &mut impl FnMut(&Expr) -> Option<Expr>) -> Self {
        replacement(self).unwrap_or_else(|| {
            self.with_args(self.args.iter().map(|arg| arg.replaced(replacement)).collect())
        })
    }

    /// The same operation on other operands of the same types. It is this very node if they are the same.
    pub fn with_args(&self, args: Vec<Expr>) -> Self {
        let is_same = args.iter().zip(&self.args).all(|(new, old)| new.id() == old.id());
        if is_same { self.clone() } else { Self::new(self.op.clone(), args, self.ty.clone()) }
    }

    /// Whether it has more than `most` nodes. It stops counting there.
    pub fn is_larger_than(&self, most: usize) -> bool {
        fn spend(expr: &Expr, budget: &mut usize) -> Option<()> {
            *budget = budget.checked_sub(1)?;
            expr.args.iter().try_for_each(|arg| spend(arg, budget))
        }
        spend(self, &mut { most }).is_none()
    }
}
