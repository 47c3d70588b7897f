//! Has every jump out of a loop within a loop go to that loop's end first. Where such a loop leads to several
//! places, Mesa may lose the code that follows the outer one.
//!
//! ```text
//! 'a: loop {                           'a: loop {
//!     'b: loop { break 'a }     =>         leaves = false
//! }                                        'b: loop { leaves = true;  break 'b }
//!                                          if leaves { break 'a }
//!                                      }
//! ```

use crate::ir::{Expr, Label, Program, Stmt, StmtKind, Type, Variable};

pub fn join_inner_exits(program: &mut Program) {
    let mut variable_count = program.variable_count;
    for function in program.all_functions_mut() {
        Pass { variable_count: &mut variable_count, around: Vec::new() }.block(&mut function.body);
    }
    program.variable_count = variable_count;
}

struct Pass<'a> {
    variable_count: &'a mut usize,
    /// The labels around the statement, from the outermost, and whether each is a loop's.
    around: Vec<(Label, bool)>,
}

/// A jump that goes on once it has left a loop, with the flag that tells of it.
struct Relay {
    flag: Expr,
    jump: Stmt,
}

impl Pass<'_> {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(block) {
            let (is_loop, depth) = (matches!(stmt.kind, StmtKind::Loop { .. }), self.around.len());
            self.around.extend(stmt.label().map(|label| (label, is_loop)));
            stmt.blocks_mut().for_each(|inner| self.block(inner));
            self.around.truncate(depth);

            let mut relays = Vec::new();
            if let StmtKind::Loop { label, body, .. } = &mut stmt.kind
                && self.around.iter().any(|(_, is_loop)| *is_loop)
            {
                self.redirect(body, *label, &mut relays);
            }
            block.extend(relays.iter().map(|relay| relay.set(false)));
            block.push(stmt);
            block.extend(relays.into_iter().map(|Relay { flag, jump }| Stmt {
                line: jump.line,
                kind: StmtKind::If { condition: flag, then: vec![jump], otherwise: Vec::new() },
            }));
        }
    }

    /// Ends the loop `own` in place of each jump in it that leads farther.
    fn redirect(&mut self, block: &mut Vec<Stmt>, own: Label, relays: &mut Vec<Relay>) {
        for mut stmt in std::mem::take(block) {
            if self.leads_around(&stmt) {
                let flag =
                    Expr::variable(&Variable::private(self.variable_count, "leaves", Type::BOOL, true));
                let relay = Relay { flag, jump: stmt.clone() };
                block.push(relay.set(true));
                relays.push(relay);
                stmt.kind = StmtKind::Break(own);
            } else if !matches!(stmt.kind, StmtKind::Loop { .. }) {
                stmt.blocks_mut().for_each(|inner| self.redirect(inner, own, relays));
            }
            block.push(stmt);
        }
    }

    fn leads_around(&self, stmt: &Stmt) -> bool {
        match stmt.kind {
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                self.around.iter().any(|(other, _)| *other == label)
            }
            _ => matches!(stmt.kind, StmtKind::Return),
        }
    }
}

impl Relay {
    fn set(&self, value: bool) -> Stmt {
        let kind = StmtKind::Assign { place: self.flag.clone(), value: Expr::truth(value) };
        Stmt { kind, line: self.jump.line }
    }
}
