//! The body of a kernel that is written in Rust, and how its parameters map to those of a launch.
//!
//! A kernel's `params` stay one for each argument of a launch. A Rust parameter takes one of them, except a closure,
//! which takes one for each value that it has captured.

use std::fmt;

use super::kernel::{Kernel, Mutability, Param, ParamKind};
use super::space::Space;
use crate::error::Result;
use crate::ir::{Line, Memory, Scalar, Type};
use crate::translate::definition::{Constant, Lazy, Outline};
use crate::translate::{KernelInput, KernelRequest, Target, Translation, translate};

#[derive(Clone)]
pub struct RustBody {
    pub function: Lazy,
    pub line: Line,
    /// For a variant's kernel, the variant.
    pub receiver: Option<Constant>,
    pub inputs: Vec<RustInput>,
    pub is_fast_math: bool,
    /// Whether the host can limit the turns of its loops.
    pub is_stoppable: bool,
}

/// What Rust code sees of a parameter, where that is more than its [`Param`] tells.
#[derive(Clone)]
pub enum RustInput {
    /// As declared.
    Plain,
    /// A `bool`, `usize` or `isize`, which travels as an integer of a fixed size.
    Number(Scalar),
    /// A fieldless enum, which travels as its number.
    Enum(Outline),
    /// A closure, with what it has captured.
    Closure(Lazy, Vec<RustInput>),
}

impl fmt::Debug for RustBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rust at {}", self.line)
    }
}

impl RustBody {
    pub fn translate(&self, kernel: &Kernel, target: Target) -> Result<Translation> {
        translate(&KernelRequest {
            name: &kernel.name,
            line: self.line,
            function: self.function,
            receiver: self.receiver.clone(),
            inputs: &paired(&self.inputs, &mut kernel.params.iter()),
            work_group: kernel.local_size(),
            is_fast_math: self.is_fast_math,
            target,
        })
    }
}

fn paired(inputs: &[RustInput], params: &mut std::slice::Iter<'_, Param>) -> Vec<KernelInput> {
    let mut pair = |input: &RustInput| match input {
        RustInput::Closure(lazy, captures) => KernelInput::Closure(*lazy, paired(captures, params)),
        _ => params.next().map_or(KernelInput::Unseen, |param| seen_as(input, param)),
    };
    inputs.iter().map(&mut pair).collect()
}

fn seen_as(input: &RustInput, param: &Param) -> KernelInput {
    let is_writable = |mutability: &Mutability| *mutability == Mutability::Writable;
    match (&param.kind, input) {
        (_, RustInput::Number(Scalar::Bool)) => KernelInput::Bool,
        (_, RustInput::Number(scalar)) => KernelInput::Value(Type::Scalar(*scalar)),
        (ParamKind::Value(layout), RustInput::Enum(outline)) => {
            KernelInput::Enum(outline.clone(), Type::of(layout).as_scalar().unwrap_or(Scalar::I32))
        }
        (ParamKind::Value(layout), _) => KernelInput::Value(Type::of(layout)),
        (ParamKind::Slice(element, mutability), _) => {
            let memory = if param.space == Space::Constant { Memory::Constant } else { Memory::Global };
            let slice = KernelInput::Slice(Type::of(element), memory, is_writable(mutability));
            let reference = if param.is_single { KernelInput::Single(Box::new(slice)) } else { slice };
            if param.is_nullable { KernelInput::Nullable(Box::new(reference)) } else { reference }
        }
        (ParamKind::Local(element), _) => KernelInput::Slice(Type::of(element), Memory::Local, true),
        (ParamKind::Image(dimensions, mutability), _) => {
            KernelInput::Image(Type::Image { dimensions: *dimensions, is_writable: is_writable(mutability) })
        }
        (ParamKind::Sampler, _) => KernelInput::Value(Type::Sampler),
        (ParamKind::Indirect | ParamKind::Absent, _) => KernelInput::Unseen,
    }
}
