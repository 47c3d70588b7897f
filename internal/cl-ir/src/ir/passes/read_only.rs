//! Finds a write to memory that the launch lent only to be read.
//!
//! ```text
//! p = condition ? out : input
//! p[0] = 1                         is found, if `input` is read-only
//! ```
//!
//! rustc rules that out, but only for the code that it saw: a twin written by hand could pass a `&` for a
//! `&mut`. So this works out where each pointer may lead, whatever the order of the statements and whoever
//! calls a function.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::ir::{AtomicOp, Effect, Expr, Input, Line, Op, Program, Stmt, StmtKind, Type, walk};

/// Where a pointer may lead. Writable memory of the launch needs no name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Target {
    Variable(usize),
    ReadOnly,
}

type Targets = BTreeSet<Target>;

/// The line of such a write. `c_writes` says whether the C function of a name may write through an argument.
pub fn forbidden_write(program: &Program, c_writes: &dyn Fn(&str, usize) -> bool) -> Option<Line> {
    let mut pointers = Pointers { program, held: FxHashMap::default(), has_grown: false };
    for (param, input) in program.kernel.params.iter().zip(&program.inputs) {
        if let Input::Pointer { is_writable: false, .. } = input {
            pointers.add(Target::Variable(param.id), &[Target::ReadOnly].into());
        }
    }
    let mut statements = Vec::new();
    program.all_functions().for_each(|function| walk(&function.body, &mut |stmt| statements.push(stmt)));
    while std::mem::take(&mut pointers.has_grown) {
        statements.iter().for_each(|stmt| pointers.follow(stmt));
    }
    let is_forbidden = |stmt: &&Stmt| pointers.written_by(stmt, c_writes).contains(&Target::ReadOnly);
    statements.into_iter().find(is_forbidden).map(|stmt| stmt.line)
}

struct Pointers<'a> {
    program: &'a Program,
    /// Where the pointers in each variable may lead.
    held: FxHashMap<Target, Targets>,
    has_grown: bool,
}

impl Pointers<'_> {
    fn add(&mut self, holder: Target, targets: &Targets) {
        // A `DevicePtr` that is loaded leads to other memory, and only `unsafe` can follow it.
        if holder != Target::ReadOnly && !targets.is_empty() {
            let held = self.held.entry(holder).or_default();
            self.has_grown |= !held.is_superset(targets);
            held.extend(targets);
        }
    }

    fn follow(&mut self, stmt: &Stmt) {
        for expr in stmt.exprs() {
            expr.walk(&mut |expr| {
                if let Op::Call(function) = expr.op {
                    self.pass(function, &expr.args);
                }
            });
        }
        match &stmt.kind {
            StmtKind::Assign { place, value } if holds_pointer(&value.ty) => {
                let targets = self.targets(value);
                self.storage(place).into_iter().for_each(|holder| self.add(holder, &targets));
            }
            StmtKind::Call { function, args, results, .. } => {
                self.pass(*function, args);
                for (result, own) in results.iter().zip(&self.program.functions[*function].results) {
                    self.add(Target::Variable(result.id), &self.held_by([Target::Variable(own.id)]));
                }
            }
            _ => {}
        }
    }

    fn pass(&mut self, function: usize, args: &[Expr]) {
        for (param, arg) in self.program.functions[function].params.iter().zip(args) {
            self.add(Target::Variable(param.id), &self.targets(arg));
        }
    }

    fn held_by(&self, holders: impl IntoIterator<Item = Target>) -> Targets {
        holders.into_iter().filter_map(|holder| self.held.get(&holder)).flatten().copied().collect()
    }

    /// Where the pointers in a value may lead.
    fn targets(&self, value: &Expr) -> Targets {
        match value.op {
            _ if !holds_pointer(&value.ty) => Targets::new(),
            Op::Address => self.storage(&value.args[0]),
            Op::Call(function) => {
                let results = &self.program.functions[function].results;
                self.held_by(results.iter().map(|result| Target::Variable(result.id)))
            }
            _ if value.memory().is_some() => self.held_by(self.storage(value)),
            _ => value.args.iter().flat_map(|arg| self.targets(arg)).collect(),
        }
    }

    /// What a place may be a part of.
    fn storage(&self, place: &Expr) -> Targets {
        match &place.op {
            Op::Variable(variable) => [Target::Variable(variable.id)].into(),
            Op::Index if place.is_load() => self.targets(&place.args[0]),
            Op::Index | Op::Field(_) => self.storage(&place.args[0]),
            _ => Targets::new(),
        }
    }

    fn written_by(&self, stmt: &Stmt, c_writes: &dyn Fn(&str, usize) -> bool) -> Targets {
        match &stmt.kind {
            StmtKind::Assign { place, .. } => self.storage(place),
            StmtKind::Effect { effect, args, .. } => {
                let is_written = |index: &usize| match effect {
                    Effect::Atomic(op) => *op != AtomicOp::Load,
                    Effect::StoreVector => true,
                    Effect::Extern(name) => c_writes(name, *index),
                    _ => false,
                };
                (0..args.len()).filter(is_written).flat_map(|index| self.targets(&args[index])).collect()
            }
            _ => Targets::new(),
        }
    }
}

fn holds_pointer(ty: &Type) -> bool {
    match ty {
        Type::Array(element, _) => holds_pointer(element),
        _ => matches!(ty, Type::Pointer(..)),
    }
}
