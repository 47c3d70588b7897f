//! The entry point. It gives the kernel its parameters, translates its body until `inference` learns nothing new.
//!
//! ```text
//! fn scale(factor: f32, xs: &mut [f32])     the parameters: factor, xs (a pointer), xs_len
//! ```
//!
//! Invariants:
//!
//! - Each parameter of the IR has an `Input`, which says what argument of a launch fills it.

use std::rc::Rc;

use super::backtrace::Routes;
use super::builder::Builder;
use super::callees::{Callees, Target as Callee};
use super::definition::{Constant, ExternFunction, Lazy, Outline};
use super::group::{Group, Target};
use super::inference::Inference;
use super::message::Site;
use super::scopes::Scopes;
use super::shape::{Closure, Enum, Payload, RecordKind, Reference, Shape, Value};
use super::sites::Sites;
use super::state::{Flow, Stop, Translator};
use crate::error::{Error, Result};
use crate::ir::{self, Expr, Input, Line, Memory, Scalar, Type};

/// Each pass after the first learns what one more level of enums holds.
const MOST_PASSES: usize = 32;

pub struct KernelRequest<'a> {
    pub name: &'a str,
    pub line: Line,
    pub function: Lazy,
    /// For a variant's kernel, the variant.
    pub receiver: Option<Constant>,
    pub inputs: &'a [KernelInput],
    pub work_group: Option<[usize; 3]>,
    pub is_fast_math: bool,
    pub target: Target,
}

/// What a launch passes for one Rust parameter. All but a closure take one argument of the launch.
pub enum KernelInput {
    Value(Type),
    /// C takes it as a `uint`.
    Bool,
    Enum(Outline, Scalar),
    Slice(Type, Memory, bool),
    /// A reference to the element of a slice that the launch has checked to have exactly one.
    Single(Box<KernelInput>),
    /// An `Option` of a slice or reference, which is `None` if the pointer is null.
    Nullable(Box<KernelInput>),
    /// An image, which Rust has a reference to.
    Image(Type),
    /// One that the kernel's code does not see.
    Unseen,
    Closure(Lazy, Vec<KernelInput>),
}

pub struct Translation {
    pub program: ir::Program,
    pub sites: Vec<Site>,
    pub routes: Routes,
    /// The C functions that it calls, each with the types that it passes.
    pub externs: Vec<(ExternFunction, Vec<Type>)>,
    /// The most items that a group may have, if the kernel has room for no more.
    pub largest_group: Option<usize>,
    /// An `unsafe fn` may be given the same memory for two of its slices.
    pub is_unsafe: bool,
}

/// It recurses through every call, so its thread needs a deep stack.
pub fn translate(request: &KernelRequest<'_>) -> Result<Translation> {
    let refuse = |line: Line, problem: String| {
        Error::declaration(format_args!("{line}: in kernel `{}`", request.name), problem)
    };
    let (mut inference, mut callees) = (Inference::default(), Callees::default());
    for _ in 0..MOST_PASSES {
        let mut translator = Translator {
            builder: Builder::new(request.line),
            scopes: Scopes::default(),
            callees,
            sites: Sites::new(),
            group: Group::new(request.target, request.work_group),
            inference,
        };
        let outcome = translator.kernel(request);
        if translator.inference.has_learned {
            (inference, callees) = (translator.inference.restarted(), translator.callees.restarted());
            continue;
        }
        let (kernel, inputs) = match outcome {
            Ok(translated) => translated,
            Err(Stop::Error(line, problem)) => return Err(refuse(line, problem)),
            Err(Stop::Diverged) => {
                return Err(refuse(request.line, "its parameters cannot be made".to_owned()));
            }
        };
        let is_unsafe = translator.callees.is_unsafe(request.function);
        let Translator {
            builder: Builder { tables, variable_count, .. },
            callees: Callees { functions, externs, .. },
            sites: Sites { list: sites, routes, .. },
            group: Group { limits_group, .. },
            ..
        } = translator;
        let (work_group, is_fast_math, site_count) = (request.work_group, request.is_fast_math, sites.len());
        let program = ir::Program {
            functions,
            kernel,
            inputs,
            tables,
            variable_count,
            site_count,
            work_group,
            is_fast_math,
        };
        return Ok(Translation {
            program,
            sites,
            routes,
            externs,
            largest_group: limits_group.then_some(request.target.largest_group),
            is_unsafe,
        });
    }
    Err(refuse(request.line, "a type in it holds a reference to itself; link its values by index".to_owned()))
}

/// The kernel's parameters so far.
#[derive(Default)]
struct Parameters {
    variables: Vec<std::sync::Arc<ir::Variable>>,
    inputs: Vec<Input>,
    next_argument: usize,
}

impl Translator {
    fn kernel(&mut self, request: &KernelRequest<'_>) -> Flow<(ir::Function, Vec<Input>)> {
        let Callee::Function(function) = self.target_of(request.function)? else {
            return self.unsupported("this kernel");
        };
        let (mut params, mut args) = (Parameters::default(), Vec::new());
        if let Some(variant) = &request.receiver {
            let variant = self.constant(variant, 0)?;
            args.push(self.borrow(variant, false)?);
        }
        for input in request.inputs {
            args.push(self.input(input, &mut params)?);
        }
        let (body, ..) = self.outlined_body(&function, args, 0)?;
        let body = std::mem::take(&mut self.builder.block).into_iter().chain(body).collect();
        let kernel = ir::Function {
            name: request.name.to_owned(),
            line: request.line,
            params: params.variables,
            results: Vec::new(),
            body,
        };
        Ok((kernel, params.inputs))
    }

    fn input(&mut self, input: &KernelInput, params: &mut Parameters) -> Flow<Value> {
        let argument = params.next_argument;
        let wraps_others =
            matches!(input, KernelInput::Closure(..) | KernelInput::Single(_) | KernelInput::Nullable(_));
        params.next_argument += usize::from(!wraps_others);
        let mut param = |this: &mut Self, ty: Type, input: Input| {
            let variable = this.builder.variable("argument", ty, Memory::Private, false);
            params.variables.push(variable.clone());
            params.inputs.push(input);
            Expr::variable(&variable)
        };
        Ok(match input {
            KernelInput::Value(ty) => param(self, ty.clone(), Input::Value(argument)).into(),
            KernelInput::Bool => param(self, Type::U32, Input::Value(argument))
                .equals(Expr::whole(Scalar::U32, 0))
                .negated()
                .into(),
            KernelInput::Enum(outline, repr) => {
                let number = param(self, Type::Scalar(*repr), Input::Value(argument));
                let tag = Enum::tag(outline);
                let leaves = vec![if tag == Scalar::Bool {
                    number.equals(Expr::whole(*repr, 1))
                } else {
                    number.cast(tag)
                }];
                let payloads = vec![Payload::Known(Vec::new()); outline.variants.len()];
                Value {
                    shape: Shape::Enum(Rc::new(Enum { outline: Rc::new(outline.clone()), payloads })),
                    leaves,
                }
            }
            KernelInput::Slice(element, memory, is_writable) => {
                let pointer = param(
                    self,
                    element.clone().pointer(*memory),
                    Input::Pointer { argument, is_writable: *is_writable },
                );
                let leaves = vec![pointer, param(self, Type::USIZE, Input::Length(argument))];
                let to = Reference { target: Shape::of(element), memory: *memory, is_mutable: *is_writable };
                let slice = Value { shape: Shape::Slice(Rc::new(to), None), leaves };
                if *memory == Memory::Local {
                    self.zero_together(&slice)?;
                }
                slice
            }
            KernelInput::Single(slice) => {
                let is_writable = matches!(**slice, KernelInput::Slice(_, _, true));
                let element = self
                    .input(slice, params)
                    .and_then(|slice| self.builder.element(&slice, Expr::size(0)))?;
                self.borrow(element, is_writable)?
            }
            KernelInput::Nullable(reference) => {
                let pointer = params.variables.len();
                let reference = self.input(reference, params)?;
                let pointer = Expr::variable(&params.variables[pointer]);
                self.optional(pointer.clone().equals(Expr::zero(&pointer.ty)).negated(), reference)?
            }
            KernelInput::Image(ty) => {
                let image = param(self, ty.clone(), Input::Value(argument));
                self.borrow(image.into(), false)?
            }
            KernelInput::Unseen => Value::unit(),
            KernelInput::Closure(lazy, captures) => {
                let Callee::Function(function) = self.target_of(*lazy)? else {
                    return self.unsupported("this closure");
                };
                let code = function.tree.code.clone();
                let mut parts = Vec::new();
                for (input, variable) in captures.iter().zip(&code.captures) {
                    let part = self.input(input, params)?;
                    function
                        .tree
                        .variables
                        .get(*variable)
                        .into_iter()
                        .for_each(|name| self.builder.name(name, &part));
                    parts.push(part);
                }
                let closure = Closure { function, code, borrows: vec![false; parts.len()] };
                Value::positional(RecordKind::Closure(closure), parts)
            }
        })
    }
}
