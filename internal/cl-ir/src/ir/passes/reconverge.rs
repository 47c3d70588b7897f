//! Reshapes a kernel so that PoCL compiles its conditional barriers rightly.
//!
//! PoCL runs the code between two barriers as a loop over the group's items. Where a barrier is conditional,
//! it copies the code after it for each edge that leads there, and lets the first item choose among the
//! copies for all. So if the items may take different edges, even of a branch that has no barrier, most of
//! them silently skip their work.
//!
//! The cure is that the items meet at a barrier of their own before any branch or join that leads to other
//! barriers. An opaque statement after it keeps the optimiser from merging it with another. This costs
//! vectorisation, so a kernel whose barriers are in nothing but plain loops is left alone, unless its items
//! can fault.
//!
//! ```text
//! out[i] = 1                      out[i] = 1
//!                         =>      barrier;  opaque()
//! if n > 0 { barrier }            if n > 0 { barrier;  opaque() }
//! ```

use super::faults;
use crate::ir::{self, Effect, Expr, Label, Line, Program, Scalar, Stmt, StmtKind, Type, Variable, walk};

/// What `leaving` holds for an item that has returned. Otherwise it is 0, or the code of a jump that is under
/// way.
const RETURNED: i128 = 1;

pub fn before_branches(program: &mut Program) {
    let body = &program.kernel.body;
    let Some(last) = body.iter().rposition(has_barrier) else { return };
    let is_split = body.iter().any(|stmt| stmt.any(&is_region));
    let is_delicate =
        |stmt: &Stmt| if is_split { !is_region(stmt) && steers(stmt) } else { is_irregular(stmt) };
    if !body[..=last].iter().any(is_delicate) {
        return;
    }
    if !is_split {
        faults::split(program);
    }
    let next_label = program.unused_label();
    let leaving = Variable::private(&mut program.variable_count, "leaving", Type::U32, true);
    let mut shaper = Shaper { leaving: Expr::variable(&leaving), next_label, under_way: Vec::new() };
    let body = &mut program.kernel.body;
    shaper.keep_in_regions(body);
    body.insert(0, shaper.set_leaving(0, body[0].line));
    meet_before_branches(body);
}

fn is_region(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::UnlessFaulted(_))
}

fn has_barrier(stmt: &Stmt) -> bool {
    stmt.any(&Stmt::is_collective)
}

/// The code of a jump, and the loop or block that it names.
fn jump_of(stmt: &Stmt) -> Option<(i128, Option<Label>)> {
    match stmt.kind {
        StmtKind::Return => Some((RETURNED, None)),
        StmtKind::Break(label) => Some((2 * label as i128 + 2, Some(label))),
        StmtKind::Continue(label) => Some((2 * label as i128 + 3, Some(label))),
        _ => None,
    }
}

fn jumps_out(stmt: &Stmt) -> bool {
    ir::jumps_out(std::slice::from_ref(stmt), None)
}

/// Whether the statement, outside its regions, may end the kernel with a fault.
fn may_fail(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Check { .. } | StmtKind::Call { .. })
        || !is_region(stmt) && stmt.blocks().flatten().any(may_fail)
}

/// Whether a statement of the skeleton has a say in which barrier comes next.
fn steers(stmt: &Stmt) -> bool {
    jumps_out(stmt) || may_fail(stmt) || !stmt.is_collective() && has_barrier(stmt)
}

/// Whether it steers in any other way than as a loop with one exit.
fn is_irregular(outer: &Stmt) -> bool {
    let is_odd = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Loop { label, counter, body, .. } if has_barrier(stmt) => {
            let mut exits = usize::from(counter.is_some());
            walk(body, &mut |inner| {
                exits += usize::from(jump_of(inner).is_some_and(|(_, to)| to == Some(*label)))
            });
            exits > 1
        }
        StmtKind::If { .. } | StmtKind::Block { .. } => has_barrier(stmt),
        _ => false,
    };
    jumps_out(outer) || may_fail(outer) || outer.any(&is_odd)
}

fn meet_before_branches(block: &mut Vec<Stmt>) {
    let (mut is_apart, mut has_just_met) = (false, false);
    let meet = |block: &mut Vec<Stmt>, is_apart: bool, has_just_met: bool| {
        let Some(line) = block.last().map(|stmt| stmt.line).filter(|_| is_apart || has_just_met) else {
            return;
        };
        let opaque = StmtKind::Effect { effect: Effect::Opaque, args: Vec::new(), result: None };
        block.extend(
            is_apart.then_some(StmtKind::Barrier).into_iter().chain([opaque]).map(|kind| Stmt { kind, line }),
        );
    };
    for mut stmt in std::mem::take(block) {
        if stmt.is_collective() {
            (is_apart, has_just_met) = (false, true);
        } else if !is_region(&stmt) && steers(&stmt) {
            meet(block, std::mem::take(&mut is_apart), std::mem::take(&mut has_just_met));
            stmt.blocks_mut().for_each(meet_before_branches);
        } else {
            is_apart |= stmt.any(&is_region);
        }
        block.push(stmt);
    }
    meet(block, is_apart, has_just_met);
}

/// Turns each jump out of a region into a value of `leaving`, so that no item misses the barriers that are
/// added.
struct Shaper {
    leaving: Expr,
    next_label: Label,
    /// The codes of the jumps whose destinations have not been reached.
    under_way: Vec<i128>,
}

impl Shaper {
    fn set_leaving(&self, code: i128, line: Line) -> Stmt {
        let kind = StmtKind::Assign { place: self.leaving.clone(), value: Expr::whole(Scalar::U32, code) };
        Stmt { kind, line }
    }

    fn is_leaving(&self, code: i128) -> Expr {
        self.leaving.clone().equals(Expr::whole(Scalar::U32, code))
    }

    fn keep_in_regions(&mut self, block: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(block) {
            if is_region(&stmt) {
                self.region(&mut stmt);
            } else {
                stmt.blocks_mut().for_each(|inner| self.keep_in_regions(inner));
            }
            let line = stmt.line;
            let arrival = |this: &mut Self, kind| {
                let (code, _) = jump_of(&Stmt { kind, line })?;
                this.under_way.contains(&code).then(|| this.arrival(code, line))
            };
            let (next_turn, after) = stmt.label().map_or((None, None), |label| {
                (arrival(self, StmtKind::Continue(label)), arrival(self, StmtKind::Break(label)))
            });
            stmt.blocks_mut().take(1).for_each(|body| body.extend(next_turn.clone()));
            block.extend([stmt].into_iter().chain(after));
        }
    }

    /// The statement that ends a jump.
    fn arrival(&mut self, code: i128, line: Line) -> Stmt {
        self.under_way.retain(|other| *other != code);
        let value = self.is_leaving(code).select(Expr::zero(&Type::U32), self.leaving.clone());
        Stmt { kind: StmtKind::Assign { place: self.leaving.clone(), value }, line }
    }

    fn region(&mut self, region: &mut Stmt) {
        let (may_be_left, line) = (!self.under_way.is_empty(), region.line);
        let (has_jumps, mut inner_labels) = (jumps_out(region), Vec::new());
        let StmtKind::UnlessFaulted(body) = &mut region.kind else { return };
        if has_jumps {
            walk(body, &mut |stmt| inner_labels.extend(stmt.label()));
            self.next_label += 1;
            self.redirect(body, &inner_labels, self.next_label);
            *body = vec![Stmt {
                kind: StmtKind::Block { label: self.next_label, body: std::mem::take(body) },
                line,
            }];
        }
        if may_be_left {
            let kind = StmtKind::If {
                condition: self.is_leaving(0),
                then: std::mem::take(body),
                otherwise: Vec::new(),
            };
            *body = vec![Stmt { kind, line }];
        }
    }

    fn redirect(&mut self, block: &mut Vec<Stmt>, inner_labels: &[Label], end: Label) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut().for_each(|inner| self.redirect(inner, inner_labels, end));
            if let Some((code, label)) = jump_of(&stmt)
                && !label.is_some_and(|label| inner_labels.contains(&label))
            {
                self.under_way.push(code);
                block.push(self.set_leaving(code, stmt.line));
                stmt.kind = StmtKind::Break(end);
            }
            block.push(stmt);
        }
    }
}
