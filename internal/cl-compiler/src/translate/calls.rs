//! Calls of functions and closures.
//!
//! A function becomes a C function for each mix of argument shapes, which covers its type arguments and
//! address spaces, and for each mix of the options' values among them. It is inlined instead where C could
//! not say it: if it takes a closure, has a barrier or local memory, or lets out a pointer to its own
//! variables. So is one that would get the lengths or the strides of a view by address, which would hide them
//! from the proofs, until the kernel has grown large.
//!
//! ```text
//! norm(x)                 result = norm(x), with one function for all such calls
//! apply(x, |v| v + 1)     x + 1, with `apply` and the closure both inlined
//! ```
//!
//! Invariants:
//!
//! - Arguments are evaluated from left to right, before the body.
//! - No function calls itself, directly or not. A device has no stack, so that is refused.

use std::rc::Rc;

use cl_syntax::intrinsics::Intrinsic;

use super::builder::Builder;
use super::callees::{Outlined, Signature, Target};
use super::definition::{CParam, ExternFunction, Fact, Lazy, Receiver};
use super::function::Function;
use super::intrinsics;
use super::scopes::Exit;
use super::shape::{Closure, Origin, RecordKind, Shape, Value};
use super::state::{Flow, Stop, Translator};
use super::syntax::{self, Call, Code, NodeId, Slot};
use crate::ir::{self, Effect, Expr, Line, Memory, Op, Stmt, StmtKind, Type, walk_exprs};

/// A tree of inlined calls grows with a power of its depth. After so many, none is inlined for the
/// proofs' sake.
const MOST_INLINED_FOR_PROOFS: usize = 4096;
/// After so many, the kernel is refused.
const MOST_INLINED: usize = 50_000;

impl Translator {
    pub fn target_in(&mut self, slot: Slot) -> Flow<Target> {
        let lazy = self.fact(slot, |fact| if let Fact::Callee(lazy) = fact { Some(*lazy) } else { None })?;
        self.target_of(lazy)
    }

    pub fn target_of(&mut self, lazy: Lazy) -> Flow<Target> {
        self.callees.target_of(lazy).or_else(|problem| self.refuse(problem))
    }

    pub fn call(&mut self, call: &Call, node: NodeId) -> Flow<Value> {
        let (target, origin) = (self.target_in(call.slot)?, self.scopes.origin(node, ()));
        match target {
            Target::Function(function) => {
                let receiver = function.header.receiver;
                let args = self.arguments(call, function.header.is_unsafe, |this, first| {
                    this.receiver(first, receiver)
                })?;
                self.call_function(&function, args, origin)
            }
            Target::Intrinsic(intrinsic, ty) => {
                let Some(intrinsic) = intrinsic.or_else(|| Intrinsic::named(call.name)) else {
                    return self.unsupported(format_args!("`{}`", call.name));
                };
                let args = self.arguments(call, intrinsic.is_unsafe(), |this, first| match call.name {
                    // `into` leads to one of several conversions, each of which takes the value as it is
                    // written.
                    "into" => this.value(first),
                    _ => intrinsics::receiver(this, first, intrinsic),
                })?;
                intrinsics::call(self, intrinsic, ty, args, origin)
            }
            Target::Extern(function) => {
                let args = self.arguments(call, function.header.is_unsafe, Self::value)?;
                self.call_extern(function, args)
            }
        }
    }

    /// The values of a call's arguments. `receiver` translates the first one, if the call is that of a
    /// method.
    fn arguments(
        &mut self,
        call: &Call,
        is_unsafe: bool,
        receiver: impl FnOnce(&mut Self, &syntax::Expr) -> Flow<Value>,
    ) -> Flow<Vec<Value>> {
        if is_unsafe && !call.is_in_unsafe {
            return self.refuse(format_args!("`{}` is unsafe, and needs an `unsafe` block", call.name));
        }
        if is_unsafe {
            self.note_unsafe();
        }
        match call.args.split_first().filter(|_| call.is_method) {
            Some((first, rest)) => {
                let first = receiver(self, first)?;
                self.operands_after(Some(first), rest)
            }
            None => self.operands(&call.args),
        }
    }

    /// A method's receiver, as the method takes it.
    pub fn receiver(&mut self, expr: &syntax::Expr, receiver: Receiver) -> Flow<Value> {
        if receiver == Receiver::Iterator {
            return intrinsics::receiver(self, expr, Intrinsic::Sum);
        }
        let place = self.place(expr, receiver == Receiver::Mutable)?;
        let place = self.builder.peeled(place)?;
        if receiver == Receiver::Value {
            self.read(place)
        } else {
            self.borrow(place, receiver == Receiver::Mutable)
        }
    }

    pub fn call_function(
        &mut self,
        function: &Rc<Function>,
        args: Vec<Value>,
        origin: Origin,
    ) -> Flow<Value> {
        let code = &function.tree.code;
        if self.scopes.is_running(function) {
            return self.refuse(format_args!(
                "`{}` calls itself, and a device has no stack; write it as a loop, with an array for the \
                 stack",
                function.header.name
            ));
        }
        let coerce = |(arg, (_, coercion)): (Value, &(_, syntax::Coercion))| self.coerced(arg, *coercion);
        let args: Vec<Value> = args.into_iter().zip(&code.params).map(coerce).collect::<Flow<_>>()?;
        let is_users = !function.header.is_builtin;
        let can_afford_proofs = self.callees.inlined_calls < MOST_INLINED_FOR_PROOFS;
        let must_inline = !is_users
            || args
                .iter()
                .any(|arg| arg.shape.holds_closure() || can_afford_proofs && arg.shape.hides_sizes());
        match if must_inline { None } else { self.instance(function, &args, origin)? } {
            Some(outlined) => {
                let result = self.call_outlined(outlined, args)?;
                match result.shape.record_kind() {
                    // A call's results cannot be assigned to, and such a closure may change its captures.
                    Some(RecordKind::Closure(closure)) if closure.has_state => {
                        self.stored("capture", result, true)
                    }
                    _ => Ok(result),
                }
            }
            None if self.callees.inlined_calls >= MOST_INLINED => self.refuse(format_args!(
                "the kernel is too large: it has over {MOST_INLINED} calls of functions that must be \
                 inlined, such as those with a closure or a barrier; turn some repeated calls into loops"
            )),
            None => {
                self.callees.inlined_calls += usize::from(is_users);
                self.inline(function, code, None, args, origin)
            }
        }
    }

    /// Translates a body in place. `captures` has the places of the variables that a closure has captured.
    fn inline(
        &mut self,
        function: &Rc<Function>,
        code: &Code,
        captures: Option<Vec<Value>>,
        args: Vec<Value>,
        path: Origin,
    ) -> Flow<Value> {
        let is_closure = captures.is_some();
        self.in_frame(function, path, |this| {
            this.scopes.frame().is_closure = is_closure;
            for (variable, place) in code.captures.iter().zip(captures.unwrap_or_default()) {
                this.scopes
                    .frame()
                    .bindings
                    .get_mut(*variable)
                    .into_iter()
                    .for_each(|slot| *slot = Some(place.clone()));
            }
            this.leavable(None, &mut |this| this.body(code, args.clone()))
        })
    }

    pub fn in_frame<T>(
        &mut self,
        function: &Rc<Function>,
        path: Origin,
        run: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        self.scopes.enter(function, path, self.builder.line);
        let outcome = run(self);
        self.scopes.leave();
        outcome
    }

    fn body(&mut self, code: &Code, args: Vec<Value>) -> Flow<Value> {
        if args.len() != code.params.len() {
            return self.unsupported("this call");
        }
        for ((pattern, coercion), arg) in code.params.iter().zip(args) {
            let arg = self.coerced(arg, *coercion)?;
            self.bind_all(pattern, arg)?;
        }
        let result = self.value(&code.body)?;
        self.coerced(result, code.result)
    }

    /// Translates a body as a function of its own. Also gives its result: the value itself if there is no
    /// statement, and otherwise the variables that it is returned in.
    pub fn outlined_body(
        &mut self,
        function: &Rc<Function>,
        args: Vec<Value>,
        path: Origin,
    ) -> Flow<(Vec<Stmt>, Option<Value>, Option<Value>)> {
        self.in_frame(function, path, |this| {
            this.scopes.frame().exits.push(Exit { name: None, label: None, cell: None });
            let mut direct = None;
            let (body, _) = this.nested(|this| {
                let result = this.body(&function.tree.code, args)?;
                direct = this.builder.block.is_empty().then(|| result.clone());
                let last_line = match &function.tree.code.body.kind {
                    syntax::ExprKind::Block(_, _, Some(tail)) => tail.line,
                    _ => function.tree.code.body.line,
                };
                this.at_line(last_line, |this| this.leave(0, result))
            })?;
            Ok((body, direct, this.scopes.frame().exits[0].cell.take()))
        })
    }

    /// The C function for these arguments, or `None` if the call is to be inlined.
    fn instance(&mut self, function: &Rc<Function>, args: &[Value], path: Origin) -> Flow<Option<Outlined>> {
        let shapes: Vec<Shape> = args.iter().map(|arg| arg.shape.clone()).collect();
        let leaves = args.iter().flat_map(|arg| &arg.leaves);
        let fixed: Vec<_> = leaves.map(|leaf| leaf.as_number().filter(|_| leaf.is_fixed())).collect();
        let signature = Signature { shapes, fixed };
        if let Some(made) = self.callees.instance(function, &signature) {
            return Ok(made.clone());
        }
        let (mut params, mut inner, first_variable) =
            (Vec::new(), args.to_vec(), self.builder.variable_count);
        for leaf in inner.iter_mut().flat_map(|arg| &mut arg.leaves).filter(|leaf| !leaf.is_fixed()) {
            params.push(self.builder.variable("argument", leaf.ty.clone(), Memory::Private, false));
            *leaf = Expr::variable(&params[params.len() - 1]);
        }
        let own = self.sites.routes.new_body();
        let outer = std::mem::replace(&mut self.sites.body, own);
        let outcome = self.outlined_body(function, inner, path);
        self.sites.body = outer;
        let (body, direct, cell) = outcome?;
        let is_trivial = direct.is_some_and(|result| result.leaves.iter().all(is_trivial));
        let lets_out_handle = cell.iter().flat_map(|cell| &cell.leaves).any(|leaf| leaf.ty.is_handle());
        let outlined =
            (!is_trivial && !lets_out_handle && !needs_inlining(&body, cell.as_ref())).then(|| {
                let results: Vec<_> = cell
                    .iter()
                    .flat_map(|cell| &cell.leaves)
                    .filter_map(Expr::as_variable)
                    .cloned()
                    .collect();
                let is_pure = !body.iter().any(|stmt| stmt.any(&has_effect))
                    && matches!(&results[..], [result] if !result.ty.is_array());
                let (name, line) = (
                    function.header.name.to_owned(),
                    Line { file: function.header.file, number: function.header.line },
                );
                let made = ir::Function { name, line, params, results, body };
                let id = self.callees.add_function(made, first_variable, is_pure);
                Outlined { id, body: own, result: cell.map(|cell| cell.shape) }
            });
        self.callees.add_instance(function, signature, outlined.clone());
        Ok(outlined)
    }

    fn call_outlined(&mut self, Outlined { id, body, result }: Outlined, args: Vec<Value>) -> Flow<Value> {
        let leaves = args.into_iter().flat_map(|arg| arg.leaves).filter(|leaf| !leaf.is_fixed());
        // C passes an array by its address, so it must be one that the call cannot change.
        let own_array = |leaf: Expr| match leaf.root() {
            _ if !leaf.ty.is_array() => leaf,
            Some(root) if leaf.is_stable() && root.memory == Memory::Private => leaf,
            _ => self.builder.temporary("array", leaf),
        };
        let args: Vec<Expr> = leaves.map(own_array).collect();
        let types: Vec<Type> =
            self.callees.functions[id].results.iter().map(|result| result.ty.clone()).collect();
        let leaves = if self.callees.is_pure[id] {
            vec![Expr::new(Op::Call(id), args, types[0].clone())]
        } else {
            let results: Vec<_> = types
                .into_iter()
                .map(|ty| self.builder.variable("result", ty, Memory::Private, false))
                .collect();
            let leaves = results.iter().map(Expr::variable).collect();
            let route = self.sites.add_call(body, self.builder.line, &self.scopes);
            self.builder.emit(StmtKind::Call { function: id, args, results, route });
            leaves
        };
        result.map(|shape| Value { shape, leaves }).ok_or(Stop::Diverged)
    }

    fn call_extern(&mut self, function: ExternFunction, args: Vec<Value>) -> Flow<Value> {
        let mut leaves = Vec::new();
        for (param, arg) in function.params.iter().zip(args) {
            leaves.push(match param {
                CParam::Value(_) => self.builder.leaf(&arg)?,
                CParam::Pointer(_, is_mutable) => {
                    let place = self.builder.peeled(arg)?;
                    match (&place.shape, place.leaves.first()) {
                        (Shape::Elements(..), Some(pointer)) => pointer.clone(),
                        (_, Some(leaf)) if *is_mutable => leaf.clone().address(),
                        (_, Some(leaf)) => self.builder.temporary("value", leaf.clone()).address(),
                        _ => return self.unsupported("this argument of a C function"),
                    }
                }
            });
        }
        let (name, result) = (function.header.name, function.result.clone());
        self.callees.externs.push((function, leaves.iter().map(|leaf| leaf.ty.clone()).collect()));
        Ok(self.builder.effect(Effect::Extern(name.into()), leaves, result))
    }

    /// A closure as a value. What cannot change is captured by value, whatever Rust does.
    pub fn closure(&mut self, code: &Rc<Code>) -> Flow<Value> {
        let (mut borrows, mut captured, mut has_state) = (Vec::new(), Vec::new(), false);
        for variable in &code.captures {
            let place =
                self.scopes.frame().bindings.get(*variable).cloned().flatten().unwrap_or(Value::unit());
            let can_change = !place.leaves.iter().all(Expr::is_stable);
            borrows.push(can_change && !code.is_move);
            has_state |= can_change && code.is_move;
            captured.push(match (can_change, code.is_move) {
                (false, _) => place,
                (true, false) => self.builder.borrow_whole(place),
                (true, true) => self.stored("capture", place, true)?,
            });
        }
        let closure = Closure {
            function: self.scopes.frame().function.clone(),
            code: code.clone(),
            borrows,
            has_state,
        };
        Ok(Value::positional(RecordKind::Closure(closure), captured))
    }

    pub fn call_closure(&mut self, closure: &Value, args: Vec<Value>, origin: Origin) -> Flow<Value> {
        let value = self.builder.peeled(closure.clone())?;
        let Some(RecordKind::Closure(Closure { function, code, borrows, .. })) =
            value.shape.record_kind().cloned()
        else {
            return self.unsupported("calling this");
        };
        let place =
            |(part, borrows): (Value, bool)| if borrows { self.builder.deref(part) } else { Ok(part) };
        let captures = value.parts().into_iter().zip(borrows).map(place).collect::<Flow<_>>()?;
        self.inline(&function, &code, Some(captures), args, origin)
    }
}

impl Builder {
    pub fn effect(&mut self, effect: Effect, args: Vec<Expr>, result: Option<Type>) -> Value {
        let result = result.map(|ty| self.variable("result", ty, Memory::Private, false));
        let value = result.as_ref().map_or(Value::unit(), |result| Expr::variable(result).into());
        self.emit(StmtKind::Effect { effect, args, result });
        value
    }

    /// A mutable reference to a variable, which unlike `borrow` leaves an array an array.
    fn borrow_whole(&self, place: Value) -> Value {
        let to = super::shape::Reference {
            target: place.shape,
            memory: place.leaves.iter().find_map(Expr::memory).unwrap_or(Memory::Private),
            is_mutable: true,
        };
        let leaves = place
            .leaves
            .into_iter()
            .map(|leaf| if to.is_by_address(&leaf.ty) { leaf.address() } else { leaf });
        Value { leaves: leaves.collect(), shape: Shape::Reference(Rc::new(to)) }
    }
}

/// A result that is shorter to write than a call, or that must stay a constant.
fn is_trivial(leaf: &Expr) -> bool {
    leaf.is_constant() || !leaf.is_larger_than(3)
}

fn has_effect(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Assign { place, .. } => place.root().is_none(),
        // It may never end, and a proof about the code after the call relies on its having ended.
        StmtKind::Loop { counter, .. } => counter.is_none(),
        StmtKind::Effect { .. } | StmtKind::Call { .. } | StmtKind::Check { .. } | StmtKind::Print { .. } => {
            true
        }
        _ => false,
    }
}

fn needs_inlining(body: &[Stmt], result: Option<&Value>) -> bool {
    fn holds_private_pointer(ty: &Type) -> bool {
        matches!(ty, Type::Pointer(Memory::Private, _))
            || ty.is_array() && holds_private_pointer(&ty.element())
    }
    let (mut points_to_own, mut has_local) = (false, false);
    walk_exprs(body, &mut |expr| {
        points_to_own |= matches!(expr.op, Op::Address)
            && expr.args[0].root().is_some_and(|root| root.memory == Memory::Private);
        has_local |= expr.as_variable().is_some_and(|variable| variable.memory == Memory::Local);
    });
    let stores_pointer = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Assign { place, .. } => place.root().is_none() && holds_private_pointer(&place.ty),
        StmtKind::Call { args, .. } => args
            .iter()
            .any(|arg| matches!(&arg.ty, Type::Pointer(_, target) if holds_private_pointer(target))),
        _ => false,
    };
    let lets_out_pointer =
        result.iter().flat_map(|result| &result.leaves).any(|leaf| holds_private_pointer(&leaf.ty))
            || body.iter().any(|stmt| stmt.any(&stores_pointer));
    has_local || points_to_own && lets_out_pointer || body.iter().any(|stmt| stmt.any(&Stmt::is_collective))
}
