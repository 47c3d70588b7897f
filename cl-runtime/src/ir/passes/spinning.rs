//! Ends the loops in which an item waits for another, once that other may have faulted.
//!
//! A spin lock or a look-back waits for a value that a faulted item will never store. So in a kernel that can fault,
//! each loop that has an atomic operation and no counter asks now and then whether its launch has faulted, and if so
//! leaves as a failed check does. The first fault is in the log by then, so this one is never reported.

use std::sync::{Arc, OnceLock};

use crate::ir::{BinaryOp, Effect, Expr, Memory, Program, Scalar, Stmt, StmtKind, Type, Variable};

/// Asking reads a word that all items share, which would slow a short retry down.
const TURNS_BETWEEN_QUESTIONS: i128 = 256;

pub(super) fn end_after_faults(program: &mut Program) {
    let can_fault = program.functions_that(|stmt| matches!(stmt.kind, StmtKind::Check { .. }));
    if !can_fault[program.functions.len()] {
        return;
    }
    let mut watcher = Watcher {
        has_atomics: program.functions_that(is_atomic),
        variable_count: program.variable_count,
        site: program.site_count,
    };
    program.all_functions_mut().for_each(|function| watcher.block(&mut function.body));
    program.variable_count = watcher.variable_count;
}

fn is_atomic(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Effect { effect: Effect::Atomic(_), .. })
}

struct Watcher {
    /// By function.
    has_atomics: Vec<bool>,
    variable_count: usize,
    /// One that no message has.
    site: usize,
}

impl Watcher {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut().for_each(|inner| self.block(inner));
            let may_wait =
                |stmt: &Stmt| is_atomic(stmt) || stmt.callees().iter().any(|id| self.has_atomics[*id]);
            let line = stmt.line;
            if let StmtKind::Loop { counter: None, body, .. } = &mut stmt.kind
                && body.iter().any(|stmt| stmt.any(&may_wait))
            {
                let at_line = |kind| Stmt { kind, line };
                let number = |value| Expr::whole(Scalar::U32, value);
                let turns = Expr::variable(&self.variable("turns", Type::U32, true));
                let answer = self.variable("is_abandoned", Type::BOOL, false);
                let condition = Expr::variable(&answer).negated();
                let question = [
                    StmtKind::Effect {
                        effect: Effect::HasLaunchFaulted,
                        args: Vec::new(),
                        result: Some(answer),
                    },
                    StmtKind::Check { site: self.site, condition, values: Vec::new() },
                ];
                let is_due = turns
                    .clone()
                    .binary(BinaryOp::Remainder, number(TURNS_BETWEEN_QUESTIONS))
                    .equals(number(0));
                let each_turn = [
                    StmtKind::Assign { place: turns.clone(), value: turns.clone().plus(number(1)) },
                    StmtKind::If {
                        condition: is_due,
                        then: question.map(at_line).into(),
                        otherwise: Vec::new(),
                    },
                ];
                body.splice(..0, each_turn.map(at_line));
                block.push(at_line(StmtKind::Assign { place: turns, value: number(0) }));
            }
            block.push(stmt);
        }
    }

    fn variable(&mut self, job: &'static str, ty: Type, is_mutable: bool) -> Arc<Variable> {
        self.variable_count += 1;
        let id = self.variable_count - 1;
        Arc::new(Variable { id, name: OnceLock::new(), job, ty, memory: Memory::Private, is_mutable })
    }
}
