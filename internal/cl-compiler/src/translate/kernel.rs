//! The entry point. It gives the kernel its parameters, translates its body until `inference` learns nothing
//! new.
//!
//! ```text
//! fn scale(factor: f32, xs: &mut [f32])     the parameters: factor, xs (a pointer), xs_len
//! fn areas(mesh: &Mesh)                     those of each field, from which the struct is put together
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
use super::inspection::Inspection;
use super::message::Site;
use super::scopes::Scopes;
use super::shape::{Closure, Enum, Payload, RecordKind, Reference, Shape, Value};
use super::sites::Sites;
use super::state::{Flow, Stop, Translator};
use crate::error::{Error, Result};
use crate::ir::passes::read_only::COPY_OF_FIELD;
use crate::ir::{self, Expr, Input, Line, Memory, Scalar, Type};
use crate::param::space::Space;
use crate::param::{Mutability, Param, ParamKind};
use crate::types::Layout;

/// Each pass after the first learns what one more level of enums holds.
const MOST_PASSES: usize = 32;

pub struct KernelRequest<'a> {
    pub name: &'a str,
    pub line: Line,
    pub function: Lazy,
    /// For a variant's kernel, the variant.
    pub receiver: Option<Constant>,
    /// One for each parameter of the Rust function.
    pub inputs: &'a [RustInput],
    /// One for each argument of a launch.
    pub params: &'a [Param],
    pub work_group: Option<[usize; 3]>,
    pub is_fast_math: bool,
    pub target: Target,
    pub inspection: Inspection,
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
    /// A struct whose fields are arguments of their own.
    Struct(Outline, Vec<RustInput>),
    /// A reference to such a struct.
    Reference(Box<RustInput>, Mutability),
    /// A struct of a shape and its strides, which travel as one array. The last stride is always 1.
    Axes(Outline),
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
            inspection: request.inspection,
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
            builder: Builder { tables, shown, variable_count, .. },
            callees: Callees { functions, externs, has_unsafe_code, .. },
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
            shown,
            variable_count,
            site_count,
            work_group,
            is_fast_math,
            has_unsafe_code,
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

/// The IR function's parameters so far.
struct Parameters<'a> {
    /// Those of the launch that are left, each with its position.
    declared: std::iter::Enumerate<std::slice::Iter<'a, Param>>,
    variables: Vec<std::sync::Arc<ir::Variable>>,
    inputs: Vec<Input>,
    /// The name of the capture that is being added, which its arguments' own names do not tell.
    capture: Option<String>,
    all: &'a [Param],
}

impl Parameters<'_> {
    /// An argument as the user's code names it, such as `mesh.points`.
    fn written_name(&self, argument: usize) -> String {
        let declared = &self.all[argument].name;
        let (root, fields) = declared.split_at(declared.find('.').unwrap_or(declared.len()));
        format!("{}{fields}", self.capture.as_deref().unwrap_or(root))
    }

    /// Names the parameters from `first` on after the fields that they are, for the messages about races.
    fn name_fields(&self, first: usize) {
        for (variable, input) in self.variables.iter().zip(&self.inputs).skip(first) {
            let suffix = if matches!(input, Input::Length(_)) { "_len" } else { "" };
            variable.name.get_or_init(|| self.written_name(input.argument()) + suffix);
        }
    }

    fn add(&mut self, builder: &mut Builder, ty: Type, input: Input) -> Expr {
        let variable = builder.variable("argument", ty, Memory::Private, false);
        self.variables.push(variable.clone());
        self.inputs.push(input);
        Expr::variable(&variable)
    }

    /// Adds a pointer and a length, and gives the slice that they make.
    fn add_slice(
        &mut self,
        builder: &mut Builder,
        argument: usize,
        element: &Layout,
        memory: Memory,
        is_writable: bool,
    ) -> Value {
        let element = Type::of(element);
        let to = Reference { target: Shape::of(&element), memory, is_mutable: is_writable };
        let pointer = self.add(builder, element.pointer(memory), Input::Pointer { argument, is_writable });
        let len = self.add(builder, Type::USIZE, Input::Length(argument));
        Value { shape: Shape::Slice(Rc::new(to), None), leaves: vec![pointer, len] }
    }
}

impl Translator {
    fn kernel(&mut self, request: &KernelRequest<'_>) -> Flow<(ir::Function, Vec<Input>)> {
        let Callee::Function(function) = self.target_of(request.function)? else {
            return self.unsupported("this kernel");
        };
        let declared = request.params.iter().enumerate();
        let mut params = Parameters {
            declared,
            variables: Vec::new(),
            inputs: Vec::new(),
            capture: None,
            all: request.params,
        };
        let mut args = Vec::new();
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

    /// The value of one of the Rust function's parameters.
    fn input(&mut self, input: &RustInput, params: &mut Parameters<'_>) -> Flow<Value> {
        match input {
            RustInput::Closure(lazy, captures) => self.closure_input(*lazy, captures, params),
            RustInput::Struct(outline, fields) => {
                let first = params.variables.len();
                let fields = fields.iter().map(|field| self.input(field, params)).collect::<Flow<_>>()?;
                params.name_fields(first);
                self.variant(&Rc::new(outline.clone()), 0, fields, 0)
            }
            RustInput::Reference(target, Mutability::ReadOnly) => {
                self.input(target, params).and_then(|target| self.borrow(target, false))
            }
            RustInput::Reference(target, Mutability::Writable) => {
                let target = self.input(target, params)?;
                let copy = self.stored(COPY_OF_FIELD, target, false)?;
                self.borrow(copy, true)
            }
            _ => self.single_input(input, params),
        }
    }

    /// The value that the next argument of a launch gives.
    fn single_input(&mut self, input: &RustInput, params: &mut Parameters<'_>) -> Flow<Value> {
        let Some((argument, param)) = params.declared.next() else { return Ok(Value::unit()) };
        let mut by_value = |ty| params.add(&mut self.builder, ty, Input::Value(argument));
        Ok(match (&param.kind, input) {
            // C takes it as a `uint`.
            (_, RustInput::Number(Scalar::Bool)) => {
                by_value(Type::U32).equals(Expr::whole(Scalar::U32, 0)).negated().into()
            }
            (_, RustInput::Number(scalar)) => by_value(Type::Scalar(*scalar)).into(),
            (ParamKind::Value(layout), RustInput::Enum(outline)) => {
                let repr = Type::of(layout).as_scalar().unwrap_or(Scalar::I32);
                let number = by_value(Type::Scalar(repr));
                let tag = Enum::tag(outline);
                let leaves = vec![if tag == Scalar::Bool {
                    number.equals(Expr::whole(repr, 1))
                } else {
                    number.cast(tag)
                }];
                let payloads = vec![Payload::Known(Vec::new()); outline.variants.len()];
                Value {
                    shape: Shape::Enum(Rc::new(Enum { outline: Rc::new(outline.clone()), payloads })),
                    leaves,
                }
            }
            (ParamKind::Value(layout), RustInput::Axes(outline)) => {
                let rank = layout.size() / size_of::<usize>() / 2;
                let words = by_value(Type::USIZE.array(2 * rank));
                let (mut sizes, name) = (Vec::new(), params.written_name(argument));
                for index in 0..2 * rank - 1 {
                    let (job, axis) = (["shape", "stride"][index / rank], index % rank);
                    let size = self.builder.temporary(job, words.clone().index(Expr::size(index))).into();
                    self.builder.name(&format!("{}_{job}_{axis}", name.trim_end_matches(".axes")), &size);
                    sizes.push(size);
                }
                sizes.push(Expr::size(1).into());
                let strides = sizes.split_off(rank);
                let fields = vec![self.array(sizes)?, self.array(strides)?];
                self.variant(&Rc::new(outline.clone()), 0, fields, 0)?
            }
            (ParamKind::Value(layout), _) => by_value(Type::of(layout)).into(),
            (ParamKind::Sampler, _) => by_value(Type::Sampler).into(),
            (&ParamKind::Image(dimensions, mutability), _) => {
                let image =
                    by_value(Type::Image { dimensions, is_writable: mutability == Mutability::Writable });
                self.borrow(image.into(), false)?
            }
            (ParamKind::Local(element), _) => {
                let slice = params.add_slice(&mut self.builder, argument, element, Memory::Local, true);
                super::intrinsics::zero_together(self, &slice).map(|()| slice)?
            }
            (ParamKind::Slice(element, mutability), _) => {
                let memory = if param.space == Space::Constant { Memory::Constant } else { Memory::Global };
                let is_writable = *mutability == Mutability::Writable;
                let mut value = params.add_slice(&mut self.builder, argument, element, memory, is_writable);
                let pointer = value.leaves[0].clone();
                if param.is_single {
                    // The launch has checked that there is exactly one element.
                    let element = self.builder.element(&value, Expr::size(0))?;
                    value = self.borrow(element, is_writable)?;
                }
                if param.is_nullable {
                    let is_null = pointer.clone().equals(Expr::zero(&pointer.ty));
                    value = self.optional(is_null.negated(), value)?;
                }
                value
            }
            (ParamKind::Indirect | ParamKind::Absent, _) => Value::unit(),
        })
    }

    /// A closure from the host, each of whose captures is a parameter of the kernel.
    fn closure_input(
        &mut self,
        lazy: Lazy,
        captures: &[RustInput],
        params: &mut Parameters<'_>,
    ) -> Flow<Value> {
        let Callee::Function(function) = self.target_of(lazy)? else {
            return self.unsupported("this closure");
        };
        let code = function.tree.code.clone();
        let mut parts = Vec::new();
        for (input, variable) in captures.iter().zip(&code.captures) {
            let name = function.tree.variables.get(*variable);
            params.capture = name.map(|name| name.to_string());
            let part = self.input(input, params)?;
            params.capture = None;
            name.into_iter().for_each(|name| self.builder.name(name, &part));
            parts.push(part);
        }
        let closure = Closure { function, code, has_state: false, borrows: vec![false; parts.len()] };
        Ok(Value::positional(RecordKind::Closure(closure), parts))
    }
}
