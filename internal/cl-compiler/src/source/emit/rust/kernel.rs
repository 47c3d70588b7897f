//! A kernel's own function: its parameters, which follow the launch's arguments, and what must happen before
//! its body.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::code::Code;
use super::control::BARRIER;
use super::hints::suits_one_item_at_a_time;
use super::types::qualifier;
use super::unit::Unit;
use super::writer::{Facts, Writer};
use crate::ir::{Builtin, Expr, Input, Memory, Position, Stmt, StmtKind, Type, Variable, walk};
use crate::source::Space;
use crate::source::describe::kernel::{Kernel, Mutability, Param, ParamKind};
use crate::source::emit::signature::head;
use crate::source::emit::{by_value, hidden};
use crate::source::pipeline::Lowered;
use crate::types::Layout;

const HIDDEN_ZERO: &str = "clrs_hidden_zero";

/// The C parameters so far, and the statements that make the IR's variables from them.
#[derive(Default)]
struct Signature {
    params: Vec<String>,
    prologue: Vec<String>,
    spans: usize,
}

pub(super) fn write(unit: &mut Unit<'_>, facts: &Facts<'_>, kernel: &Kernel, form: &Lowered) {
    let scope = unit.names.open_scope();
    let mut writer = Writer::new(unit, facts, &facts.program.kernel);
    writer.whole_kernel(kernel, form);
    let lines = writer.lines;
    unit.names.close_scope(scope);
    unit.items.push(lines);
}

impl Writer<'_, '_> {
    fn whole_kernel(&mut self, kernel: &Kernel, form: &Lowered) {
        let (symbol, mut signature) = (&form.entry.symbol, Signature::default());
        for argument in 0..kernel.params.len() {
            self.kernel_parameter(&mut signature, symbol, kernel, argument);
        }
        if let Some(hidden) = hidden::declaration(kernel, &form.entry) {
            self.put(hidden.typedef);
            signature.params.extend(hidden.parameters);
            signature.prologue.extend(hidden.prologue);
        }
        if self.unit.device.compiler_quirks().vectorises_items_unless_hinted
            && (kernel.local_size() == Some([1; 3]) || suits_one_item_at_a_time(self.facts.program))
        {
            self.put("__attribute__((vec_type_hint(float4)))");
        }
        self.put(head(kernel, symbol, &signature.params));
        self.braced("", |this| {
            this.forbid_contraction();
            this.show_work_item();
            if this.must_hide_addresses() {
                let zero = this.unit.helper("zero", |_, name| format!("__constant ulong {name} = 0;"));
                this.put(format!("ulong {HIDDEN_ZERO} = *(volatile __constant ulong*)&{zero};"));
            }
            signature.prologue.iter().for_each(|statement| this.put(statement));
            if this.must_pin_loads() {
                this.put(BARRIER);
            }
            this.declare_watcher();
            this.prepare_group();
            this.without_spare_items(|this| this.reporting(&this.function.body, ""));
        });
    }

    /// Whether the compiler must be made to think that any load could follow a write: by a barrier at the
    /// start, and no `restrict`.
    fn must_pin_loads(&self) -> bool {
        self.unit.device.compiler_quirks().hoists_guarded_loads
            && self.function.body.iter().any(|stmt| stmt.any(&Stmt::is_collective))
    }

    /// Whether the compiler must be kept from repeating a load after a barrier. It does so only if it can
    /// repeat all that the address came from, so the address of each writable array has a volatile zero added
    /// to it.
    fn must_hide_addresses(&self) -> bool {
        self.unit.device.compiler_quirks().repeats_loads_after_barriers
            && self.function.body.iter().any(|stmt| stmt.any(&Stmt::is_collective))
    }

    /// From here on, the local array is reached through a pointer that the compiler cannot work out again.
    fn hide_address(&mut self, array: &Arc<Variable>) {
        let pointer_type = array.ty.clone().pointer(Memory::Local);
        let name = self.unit.names.variable("hidden");
        let declared = self.unit.declaration(&pointer_type, "", &name);
        let address = self.expr(&Expr::variable(array)).prefixed("&");
        self.put(format!("{declared} = {address} + {HIDDEN_ZERO};"));
        self.variables.insert(array.id, Code::atom(name).prefixed("*"));
    }

    /// The IR's parameter for an input that passes the test, if the code uses it.
    fn input(&self, test: impl Fn(Input) -> bool) -> Option<Arc<Variable>> {
        let mut inputs = self.function.params.iter().zip(&self.facts.program.inputs);
        inputs
            .find(|(param, input)| test(**input) && self.scopes.mentions(param) > 0)
            .map(|(param, _)| param.clone())
    }

    /// Names the IR's parameter after the launch's, unless it has a name.
    fn declare_input(&mut self, variable: &Variable, name: &str) -> String {
        variable.name.get_or_init(|| name.to_owned());
        self.declare(variable)
    }

    fn kernel_parameter(
        &mut self,
        signature: &mut Signature,
        symbol: &str,
        kernel: &Kernel,
        argument: usize,
    ) {
        let param = &kernel.params[argument];
        let given = match &param.kind {
            ParamKind::Absent | ParamKind::Indirect => return,
            ParamKind::Slice(element, _) | ParamKind::Local(element) => {
                return self.span_parameter(signature, argument, param, element);
            }
            ParamKind::Value(layout) => Type::of(layout),
            &ParamKind::Image(dimensions, how) => {
                Type::Image { dimensions, is_writable: how == Mutability::Writable }
            }
            ParamKind::Sampler => Type::Sampler,
        };
        let variable = self.input(|input| input == Input::Value(argument));
        let as_bytes = param
            .layout()
            .filter(|_| by_value::needs_bytes(kernel, signature.params.len(), self.unit.device));
        if given.is_array() {
            let wrapper = format!("{symbol}_array_{argument}");
            return self.array_parameter(signature, &wrapper, param, as_bytes, variable.as_deref());
        }
        let given_name = self.unit.type_name(&given);
        if let Some(variable) = &variable
            && as_bytes.is_none()
            && self.unit.type_name(&variable.ty) == given_name
        {
            return signature.params.push(self.declare_input(variable, &param.name));
        }
        let name = self.unit.names.variable(&format!("{}_given", param.name));
        let (passed_as, value) = match as_bytes {
            Some(_) if matches!(given, Type::Pointer(..)) => {
                ("ulong".to_owned(), format!("({given_name}){name}"))
            }
            // As for a kernel in C, such a struct survives only as bytes.
            Some(layout) => {
                let bytes = format!("{symbol}_bytes_{argument}");
                self.put(hidden::bytes_typedef(layout, &bytes));
                let value = format!("(union {{ {bytes} bytes; {given_name} value; }}){{{name}}}.value");
                (bytes, value)
            }
            None => (given_name, name.clone()),
        };
        signature.params.push(format!("{passed_as} {name}"));
        if let Some(variable) = variable {
            signature.prologue.push(format!("{} = {value};", self.declare_input(&variable, &param.name)));
        }
    }

    /// C passes an array by value only inside a struct.
    fn array_parameter(
        &mut self,
        signature: &mut Signature,
        wrapper: &str,
        param: &Param,
        as_bytes: Option<&Layout>,
        variable: Option<&Variable>,
    ) {
        let Some(layout) = param.layout() else { return };
        let (member, mut name) = (
            self.unit.declaration(&Type::of(layout), "", "clrs_items"),
            self.unit.names.variable(&param.name),
        );
        signature.params.push(format!("{wrapper} {name}"));
        if as_bytes.is_some() {
            self.put(hidden::bytes_typedef(layout, wrapper));
            let both = self.unit.names.variable(&param.name);
            signature.prologue.push(format!("union {{ {wrapper} bytes; {member}; }} {both} = {{{name}}};"));
            name = both;
        } else {
            self.put(format!("typedef struct {{ {member}; }} {wrapper};"));
        }
        self.variables
            .extend(variable.map(|variable| (variable.id, Code::atom(format!("{name}.clrs_items")))));
    }

    fn span_parameter(
        &mut self,
        signature: &mut Signature,
        argument: usize,
        param: &Param,
        element: &Layout,
    ) {
        let [offset, len] = hidden::span_expressions(signature.spans);
        signature.spans += 1;
        let (memory, is_read_only) = match (&param.kind, param.space) {
            (ParamKind::Local(_), _) => (Memory::Local, false),
            (_, Space::Constant) => (Memory::Constant, false),
            (kind, _) => (Memory::Global, matches!(kind, ParamKind::Slice(_, Mutability::ReadOnly))),
        };
        let (buffer, space) =
            (self.unit.names.variable(&format!("{}_buffer", param.name)), qualifier(memory));
        // Nothing writes what a shared slice holds. A mutable one is shared by the items, so it promises
        // nothing.
        let constant = if is_read_only { "const " } else { "" };
        let is_unchanging = is_read_only && !self.facts.may_alias && !self.must_pin_loads();
        let restrict = if is_unchanging { "restrict " } else { "" };
        let (qualifiers, declarator) = (format!("{space}{constant}"), format!("*{restrict}{buffer}"));
        signature.params.push(self.unit.declaration(&Type::of(element), &qualifiers, &declarator));
        let is_pointer = |input| matches!(input, Input::Pointer { argument: other, .. } if other == argument);
        if let Some(pointer) = self.input(is_pointer) {
            let start = match memory {
                Memory::Local => Code::atom(buffer),
                _ => Code::atom(buffer).cast(&format!("{space}char*")).infix("+", Code::atom(offset)),
            };
            let mut start = start.cast(&self.unit.type_name(&pointer.ty));
            if !is_unchanging && self.must_hide_addresses() {
                start = start.infix("+", Code::atom(HIDDEN_ZERO));
            }
            signature.prologue.push(format!("{} = {start};", self.declare_input(&pointer, &param.name)));
        }
        if let Some(length) = self.input(|input| input == Input::Length(argument)) {
            self.largest.insert(length.id, i64::MAX.into());
            let declared = self.declare_input(&length, &format!("{}_len", param.name));
            signature.prologue.push(format!("{declared} = {len};"));
        }
    }

    /// Declares local memory, and what lets a faulted item keep up with its group.
    fn prepare_group(&mut self) {
        let (body, mut shared) = (&self.function.body, std::mem::take(&mut self.scopes.shared));
        shared.iter().for_each(|variable| self.declare_local(variable));
        if self.must_hide_addresses() {
            shared.iter().for_each(|array| self.hide_address(array));
        }
        let has = |test: fn(&Stmt) -> bool| body.iter().any(|stmt| stmt.any(&test));
        if !has(|stmt| matches!(stmt.kind, StmtKind::UnlessFaulted(_))) {
            return;
        }
        let is_volatile = self.unit.device.compiler_quirks().lets_first_item_choose_for_all;
        self.put(format!("{}bool has_faulted = false;", if is_volatile { "volatile " } else { "" }));
        let zeroed = self.zeroed_before_any_fault();
        let can_fault = self.facts.can_fault[self.facts.program.functions.len()];
        shared.retain(|variable| can_fault && !zeroed.contains(&variable.id));
        if has(|stmt| matches!(stmt.kind, StmtKind::Vote)) {
            let votes = self.new_variable("votes", Type::U32.array(2), Memory::Local);
            self.variables.insert(votes.id, Code::atom("clrs_votes"));
            self.put("__local uint clrs_votes[2];");
            self.put("uint clrs_turn = 0;");
            shared.push(votes);
        }
        // Other items may read what a faulted one was to write.
        shared.iter().for_each(|variable| self.zero_together(&Expr::variable(variable)));
        if !shared.is_empty() {
            self.put(BARRIER);
        }
    }

    /// The local arrays that the kernel zeroes itself while no item can have faulted yet.
    fn zeroed_before_any_fault(&self) -> FxHashSet<usize> {
        let can_fault = |stmt: &Stmt| match stmt.kind {
            StmtKind::Call { function, .. } => self.facts.can_fault[function],
            _ => matches!(stmt.kind, StmtKind::Check { .. }),
        };
        let body = &self.function.body;
        let safe = body.iter().take_while(|stmt| !stmt.any(&can_fault)).count();
        let mut zeroed = FxHashSet::default();
        let mut note = |expr: &Expr| {
            zeroed.extend(
                expr.as_variable().filter(|variable| !variable.is_scratch()).map(|variable| variable.id),
            );
        };
        // A watched kernel's first mark names every array, and zeroes none.
        walk(&body[..safe], &mut |stmt| {
            stmt.exprs().into_iter().filter(|_| !stmt.is_mark()).for_each(|expr| expr.walk(&mut note));
        });
        zeroed
    }

    fn zero_together(&mut self, array: &Expr) {
        let along =
            |position, axis| Expr::builtin(Builtin::Position(position, axis), Vec::new(), Type::USIZE);
        let sizes = |axis| match self.facts.program.work_group {
            Some(size) => Expr::size(size[axis]),
            None => along(Position::LocalSize, axis),
        };
        let inward = |outer: Expr, axis| outer.times(sizes(axis)).plus(along(Position::LocalId, axis));
        let item = (0..3).rev().fold(Expr::size(0), inward);
        let items = (0..3).map(sizes).fold(Expr::size(1), Expr::times);
        let len = if let Type::Array(_, len) = array.ty { len } else { 0 };
        self.count([item, Expr::size(len), items], false, |this, index| {
            this.assign(&array.clone().index(index), &Expr::zero(&array.ty.element()));
        });
    }
}
