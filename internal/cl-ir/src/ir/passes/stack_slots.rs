//! Lets large private variables that are never alive together share one: stack slot colouring.
//!
//! Rust copies arrays freely, and the translator makes a temporary for each copy. Not every driver would
//! reuse their room, and a work-item has little.
//!
//! ```text
//! t1 = a;  a = b;  b = t1;        t1 = a;  a = b;  b = t1;
//! t2 = a;  a = b;  b = t2;   =>   t1 = a;  a = b;  b = t1;
//! ```
//!
//! A variable is alive from the first statement that names it to the last that names it or a pointer into it,
//! and through the whole of any loop that this span enters or leaves. One whose address is stored out of
//! sight is left alone.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Expr, Function, Memory, Op, Program, Stmt, StmtKind, Type, Variable};

/// Smaller variables may live in registers, where sharing only hinders the driver's optimiser.
const SMALLEST_SHARED_BYTES: u64 = 1024;

pub fn share_stack_slots(program: &mut Program) {
    for function in program.all_functions_mut() {
        let slots = slots(function);
        if !slots.is_empty() {
            rename(&mut function.body, &slots);
        }
    }
}

/// For each variable that shares its room, the one that takes its place.
fn slots(function: &Function) -> FxHashMap<usize, Arc<Variable>> {
    let mut survey = Survey::default();
    survey.block(&function.body);
    let is_passed = |id| function.params.iter().chain(&function.results).any(|other| other.id == id);
    let large = survey.large.iter().filter(|variable| !is_passed(variable.id));
    let mut lives: Vec<_> =
        large.filter_map(|variable| Some((variable, survey.life(variable.id)?))).collect();
    lives.sort_by_key(|(_, life)| life.start);
    // Each slot has its variables, and the position from which it is free.
    let mut slots: Vec<(Vec<&Arc<Variable>>, usize)> = Vec::new();
    for (variable, life) in lives {
        match slots.iter_mut().find(|(tenants, free)| tenants[0].ty == variable.ty && *free <= life.start) {
            Some((tenants, free)) => {
                tenants.push(variable);
                *free = life.end;
            }
            None => slots.push((vec![variable], life.end)),
        }
    }
    let mut renamed = FxHashMap::default();
    for (tenants, _) in slots.into_iter().filter(|(tenants, _)| tenants.len() > 1) {
        let Variable { id, name, job, ty, memory, .. } = &**tenants[0];
        let slot =
            Variable { id: *id, name: name.clone(), job, ty: ty.clone(), memory: *memory, is_mutable: true };
        let slot = Arc::new(slot);
        renamed.extend(tenants.iter().map(|tenant| (tenant.id, slot.clone())));
    }
    renamed
}

/// Statements are numbered in the order in which they are written.
#[derive(Default)]
struct Survey {
    position: usize,
    large: Vec<Arc<Variable>>,
    mentions: FxHashMap<usize, Range<usize>>,
    /// Inner loops come before those around them.
    loops: Vec<Range<usize>>,
    /// For each variable, those that may be given a pointer into it, or a pointer that it holds.
    holders: FxHashMap<usize, Vec<usize>>,
    /// The variables that such a pointer is taken from to be stored through another pointer.
    escaped: FxHashSet<usize>,
}

impl Survey {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            let start = self.position;
            self.position += 1;
            for expr in stmt.exprs() {
                expr.walk(&mut |part| {
                    part.as_variable().into_iter().for_each(|found| self.mention(found, start))
                });
            }
            stmt.targets().into_iter().for_each(|target| self.mention(target, start));
            self.note_pointers(stmt);
            stmt.blocks().for_each(|inner| self.block(inner));
            if let StmtKind::Loop { .. } = stmt.kind {
                self.loops.push(start..self.position);
            }
        }
    }

    fn mention(&mut self, variable: &Arc<Variable>, position: usize) {
        let is_large = variable.memory == Memory::Private && variable.ty.size() >= SMALLEST_SHARED_BYTES;
        if is_large && !self.mentions.contains_key(&variable.id) {
            self.large.push(variable.clone());
        }
        self.mentions.entry(variable.id).or_insert(position..position).end = position + 1;
    }

    fn note_pointers(&mut self, stmt: &Stmt) {
        let (values, escapes) = match &stmt.kind {
            StmtKind::Assign { place, value } => (std::slice::from_ref(value), place.root().is_none()),
            StmtKind::Call { args, .. } => {
                (&args[..], args.iter().any(|arg| holds_pointer(&arg.ty) && holds_pointer(&arg.ty.element())))
            }
            // The user's C could keep it anywhere.
            StmtKind::Effect { args, .. } => (&args[..], true),
            _ => return,
        };
        let targets = stmt.targets().into_iter().filter(|target| holds_pointer(&target.ty));
        let targets: Vec<usize> = targets.map(|target| target.id).collect();
        for value in values {
            value.walk(&mut |part| {
                // Raw pointers can also travel as integers.
                let is_cast_away = matches!(part.op, Op::Cast) && holds_pointer(&part.args[0].ty);
                if part.id() == value.id() && holds_pointer(&value.ty) || is_cast_away {
                    part.walk(&mut |source| {
                        let Some(source) = source.as_variable() else { return };
                        self.holders.entry(source.id).or_default().extend(&targets);
                        self.escaped.extend((escapes || is_cast_away).then_some(source.id));
                    });
                }
            });
        }
    }

    /// `None` if it could be alive anywhere.
    fn life(&self, id: usize) -> Option<Range<usize>> {
        let (mut life, mut seen, mut pending) = (self.mentions[&id].clone(), FxHashSet::default(), vec![id]);
        while let Some(next) = pending.pop() {
            if self.escaped.contains(&next) {
                return None;
            }
            life = covering(&life, &self.mentions[&next]);
            pending.extend(self.holders.get(&next).into_iter().flatten().filter(|id| seen.insert(**id)));
        }
        for span in &self.loops {
            let overlaps = span.start < life.end && life.start < span.end;
            if overlaps && (life.start <= span.start || span.end < life.end) {
                life = covering(&life, span);
            }
        }
        Some(life)
    }
}

fn covering(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

fn holds_pointer(ty: &Type) -> bool {
    match ty {
        Type::Array(element, _) => holds_pointer(element),
        _ => matches!(ty, Type::Pointer(Memory::Private, _)),
    }
}

fn rename(block: &mut [Stmt], slots: &FxHashMap<usize, Arc<Variable>>) {
    for stmt in block {
        for expr in stmt.exprs_mut() {
            *expr = expr.replaced(&mut |part| slots.get(&part.as_variable()?.id).map(Expr::variable));
        }
        if let StmtKind::Call { results, .. } = &mut stmt.kind {
            results.iter_mut().for_each(|result| *result = slots.get(&result.id).unwrap_or(result).clone());
        }
        if let StmtKind::Effect { result: Some(result), .. } = &mut stmt.kind {
            *result = slots.get(&result.id).unwrap_or(result).clone();
        }
        stmt.blocks_mut().for_each(|inner| rename(inner, slots));
    }
}
