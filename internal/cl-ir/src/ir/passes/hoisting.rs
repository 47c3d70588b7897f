//! Takes the checks that depend on data out of an innermost loop, since a way out of each turn keeps a
//! compiler from unrolling it and from starting the loads of several turns together.
//!
//! ```text
//! for j in start..end {             if end <= len {
//!     check 0: j < len       =>         for j in start..end { sum = sum + x[j] }
//!     sum = sum + x[j]              } else {
//! }                                     for j in start..end { check 0: j < len;  sum = sum + x[j] }
//!                                   }
//! ```
//!
//! The loop gets a quick copy without checks, and itself runs only if that copy cannot run or has met a bad
//! index. So a fault is reported by the same check as before. Two kinds of check can go:
//!
//! - `counter < len`, or `base + counter < len`. One test of the loop's end shows that it passes in every
//!   turn.
//! - `index < len`, just after `index` is loaded. The copy notes a bad index and takes 0 instead, so it runs
//!   as the loop would with other numbers in memory, for which every proof holds as well. It may then change
//!   only variables, which are put back before the loop itself runs. A CPU predicts branches, so there the
//!   copy just stops instead. So it does beside unsafe code, which may know what numbers the memory holds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{BinaryOp, Counter, Expr, Label, Memory, Op, Program, Stmt, StmtKind, Type, Variable};

pub fn hoist_checks(program: &mut Program, is_for_cpu: bool) {
    let mut hoister = Hoister {
        has_loop: program.functions_that(|stmt| matches!(stmt.kind, StmtKind::Loop { .. })),
        is_pointed_to: program.pointed_to(),
        variable_count: program.variable_count,
        next_label: program.unused_label(),
        stops_at_bad_index: is_for_cpu || program.has_unsafe_code,
        copies: FxHashMap::default(),
    };
    for function in program.all_functions_mut() {
        // A new branch might make a value vary that decides on a barrier.
        if !function.body.iter().any(|stmt| stmt.any(&Stmt::is_collective)) {
            hoister.block(&mut function.body);
        }
    }
    program.variable_count = hoister.variable_count;
}

struct Hoister {
    /// By function.
    has_loop: Vec<bool>,
    /// By variable.
    is_pointed_to: Vec<bool>,
    variable_count: usize,
    /// That of the quick loop being made.
    next_label: Label,
    stops_at_bad_index: bool,
    /// The quick loop's own variables, by the ids of the loop's.
    copies: FxHashMap<usize, Arc<Variable>>,
}

impl Hoister {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut().for_each(|inner| self.block(inner));
            match self.with_quick_copy(&stmt) {
                Some(kinds) => block.extend(kinds.into_iter().map(|kind| Stmt { kind, line: stmt.line })),
                None => block.push(stmt),
            }
        }
    }

    /// What stands for a loop that has checks, if all of them can go.
    fn with_quick_copy(&mut self, original: &Stmt) -> Option<Vec<StmtKind>> {
        let StmtKind::Loop { counter: Some(counter), unrolls, body, .. } = &original.kind else {
            return None;
        };
        let is_check = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Check { .. });
        let is_simple = |stmt: &Stmt| is_check(stmt) || matches!(stmt.kind, StmtKind::Assign { .. });
        if !body.iter().all(is_simple) || !body.iter().any(is_check) || !counter.start.is_stable() {
            return None;
        }
        let [own, carried] = self.variables_of(counter, body)?;
        let is_done =
            Expr::variable(&Variable::private(&mut self.variable_count, "is_done", Type::BOOL, true));
        let (mut can_run, mut quick, mut may_run_again) = (Expr::truth(true), Vec::new(), false);
        for (position, stmt) in body.iter().enumerate() {
            let StmtKind::Check { condition, .. } = &stmt.kind else {
                quick.push(stmt.clone());
                continue;
            };
            let (Op::Binary(BinaryOp::Less), [index, len]) = (&condition.op, &condition.args[..]) else {
                return None;
            };
            is_invariant(len, &own).then_some(())?;
            if let Some(always_passes) = passes_in_every_turn(index, len, counter, &own) {
                can_run = can_run.and(always_passes);
                continue;
            }
            is_just_loaded(index, body[..position].last()?).then_some(())?;
            may_run_again = true;
            let at_line = |kind| Stmt { kind, line: stmt.line };
            if self.stops_at_bad_index {
                let stop = [assign(&is_done, Expr::truth(false)), StmtKind::Break(self.next_label)];
                let (condition, then) = (condition.clone().negated(), stop.map(at_line).into());
                quick.push(at_line(StmtKind::If { condition, then, otherwise: Vec::new() }));
            } else {
                let zero = Expr::zero(&index.ty);
                can_run = can_run.and(zero.clone().less_than(len.clone()));
                let noted = assign(&is_done, condition.clone().and(is_done.clone()));
                quick.extend(
                    [noted, assign(index, condition.clone().select(index.clone(), zero))].map(at_line),
                );
            }
        }
        if may_run_again && !body.iter().all(|stmt| self.can_be_undone(stmt)) {
            return None;
        }

        let (mut kinds, mut again) = (Vec::new(), Vec::new());
        for variable in carried.iter().filter(|_| may_run_again).map(Expr::variable) {
            let saved = Expr::variable(&Variable::private(
                &mut self.variable_count,
                "before",
                variable.ty.clone(),
                false,
            ));
            kinds.push(assign(&saved, variable.clone()));
            again.push(Stmt { kind: assign(&variable, saved), line: original.line });
        }
        again.push(original.clone());
        let quick = Stmt { kind: self.copy_of_loop(counter, *unrolls, &quick, &own), line: original.line };
        kinds.extend([
            assign(&is_done, can_run),
            StmtKind::If { condition: is_done.clone(), then: vec![quick], otherwise: Vec::new() },
            StmtKind::If { condition: is_done.negated(), then: again, otherwise: Vec::new() },
        ]);
        Some(kinds)
    }

    /// The variables that have one value in each turn, and those that a turn reads from the one before.
    fn variables_of(&self, counter: &Counter, body: &[Stmt]) -> Option<[Vec<Arc<Variable>>; 2]> {
        let (mut own, mut carried) = (vec![counter.variable.clone()], Vec::new());
        let (mut read, mut written) = (Vec::new(), Vec::new());
        for stmt in body {
            let is_whole =
                matches!(&stmt.kind, StmtKind::Assign { place, .. } if place.as_variable().is_some());
            for expr in &stmt.exprs()[usize::from(is_whole)..] {
                expr.walk(&mut |expr| read.extend(expr.as_variable().map(|variable| variable.id)));
            }
            for target in stmt.targets() {
                let is_first = !written.contains(&target.id);
                written.push(target.id);
                match target.is_mutable {
                    false if !is_first || self.is_pointed_to.get(target.id) != Some(&false) => return None,
                    false => own.push(target.clone()),
                    true if is_first && read.contains(&target.id) => carried.push(target.clone()),
                    // A turn writes it before reading it, so it may have no value yet, and needs none.
                    true => {}
                }
            }
        }
        Some([own, carried])
    }

    /// Whether it changes at most one whole, small variable, and ends whatever the numbers in memory are.
    fn can_be_undone(&self, stmt: &Stmt) -> bool {
        let is_plain = |variable: &Arc<Variable>| {
            variable.memory == Memory::Private
                && variable.ty.lane().is_some()
                && self.is_pointed_to.get(variable.id) == Some(&false)
        };
        let changes_little = match &stmt.kind {
            StmtKind::Assign { place, .. } => place.as_variable().is_some_and(is_plain),
            _ => true,
        };
        changes_little && stmt.callees().into_iter().all(|callee| !self.has_loop[callee])
    }

    fn copy_of_loop(
        &mut self,
        counter: &Counter,
        unrolls: bool,
        body: &[Stmt],
        own: &[Arc<Variable>],
    ) -> StmtKind {
        self.copies.clear();
        for variable in own {
            // An index that is redirected gets a second value.
            let copy = Variable::private(
                &mut self.variable_count,
                variable.job,
                variable.ty.clone(),
                variable.id != counter.variable.id,
            );
            variable.name.get().map(|name| copy.name.get_or_init(|| name.clone()));
            self.copies.insert(variable.id, copy);
        }
        let copy = |stmt: &Stmt| {
            let kind = match &stmt.kind {
                StmtKind::Assign { place, value } => assign(&self.copy(place), self.copy(value)),
                StmtKind::If { condition, then, .. } => StmtKind::If {
                    condition: self.copy(condition),
                    then: then.clone(),
                    otherwise: Vec::new(),
                },
                _ => unreachable!("the quick loop only assigns and stops"),
            };
            Stmt { kind, line: stmt.line }
        };
        let counter = Counter { variable: self.copies[&counter.variable.id].clone(), ..counter.clone() };
        let body = body.iter().map(copy).collect();
        self.next_label += 1;
        StmtKind::Loop { label: self.next_label - 1, counter: Some(counter), unrolls, body }
    }

    fn copy(&self, expr: &Expr) -> Expr {
        match expr.as_variable().and_then(|variable| self.copies.get(&variable.id)) {
            Some(copy) => Expr::variable(copy),
            None => Expr::new(
                expr.op.clone(),
                expr.args.iter().map(|arg| self.copy(arg)).collect(),
                expr.ty.clone(),
            ),
        }
    }
}

fn assign(place: &Expr, value: Expr) -> StmtKind {
    StmtKind::Assign { place: place.clone(), value }
}

fn is_among(wanted: &Variable, variables: &[Arc<Variable>]) -> bool {
    variables.iter().any(|variable| variable.id == wanted.id)
}

/// Whether it is the same in every turn, and safe to work out before the first.
fn is_invariant(expr: &Expr, own: &[Arc<Variable>]) -> bool {
    match &expr.op {
        Op::Number(..) => true,
        Op::Variable(variable) => !variable.is_mutable && !is_among(variable, own),
        Op::Cast => is_invariant(&expr.args[0], own),
        _ => false,
    }
}

/// A condition, for before the loop, under which `index < len` in every turn.
fn passes_in_every_turn(index: &Expr, len: &Expr, counter: &Counter, own: &[Arc<Variable>]) -> Option<Expr> {
    let ty = index.ty.as_scalar().filter(|ty| ty.is_integer())?;
    let counted = counter.variable.ty.as_scalar()?;
    let is_counter = |expr: &Expr| {
        let inner =
            if matches!(expr.op, Op::Cast) && ty.max() >= counted.max() { &expr.args[0] } else { expr };
        inner.as_variable().is_some_and(|variable| variable.id == counter.variable.id)
    };
    let end = counter.end.clone().cast(ty);
    let fits =
        Expr::zero(&counter.start.ty).at_most(counter.start.clone()).and(end.clone().at_most(len.clone()));
    match (&index.op, &index.args[..]) {
        _ if is_counter(index) => Some(fits),
        (Op::Binary(BinaryOp::Add), [left, right]) if !ty.is_signed() => {
            let base = if is_counter(right) { left } else { is_counter(left).then_some(right)? };
            is_invariant(base, own).then(|| fits.and(base.clone().at_most(len.clone().minus(end))))
        }
        _ => None,
    }
}

/// Whether `index` is a variable of one turn, to which the statement before gives a number from memory.
fn is_just_loaded(index: &Expr, before: &Stmt) -> bool {
    let (Some(index), StmtKind::Assign { place, value }) = (index.as_variable(), &before.kind) else {
        return false;
    };
    let mut source = value;
    while matches!(source.op, Op::Cast) {
        source = &source.args[0];
    }
    let is_target = place.as_variable().is_some_and(|target| target.id == index.id);
    is_target && !index.is_mutable && source.is_load()
}
