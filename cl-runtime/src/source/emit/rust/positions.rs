//! Where an item stands in the grid, when that is not simply what the driver says.
//!
//! A kernel that cannot see its group is launched on a grid that is rounded up to whole groups. The spare items
//! return before the body starts, and `global_size` is worked out from where the user's grid ends. So the body, and
//! every proof about it, sees exactly the user's grid.

use super::code::Code;
use super::writer::Writer;
use crate::ir::{Builtin, Effect, FunctionId, Op, Position, Program, Stmt, StmtKind, walk, walk_exprs};
use crate::source::emit::hidden;
use crate::source::rendered::Grouping;

/// How launches of this kernel get their groups, if they name no size.
pub(super) fn grouping(program: &Program) -> Grouping {
    let (mut sees_group, mut axes) = (program.work_group.is_some(), 1);
    for function in program.all_functions() {
        walk(&function.body, &mut |stmt| {
            // The user's C could ask the driver anything.
            let calls_c = matches!(stmt.kind, StmtKind::Effect { effect: Effect::Extern(_), .. });
            sees_group |= stmt.is_collective() || calls_c;
        });
        walk_exprs(&function.body, &mut |expr| match expr.op {
            Op::Builtin(Builtin::Position(Position::GlobalId | Position::GlobalSize, axis)) => {
                axes = axes.max(axis + 1);
            }
            Op::Builtin(Builtin::Position(..) | Builtin::SubGroup(_)) => sees_group = true,
            _ => {}
        });
    }
    if sees_group { Grouping::Portable } else { Grouping::Padded { axes } }
}

/// For each function, along how many dimensions it is told where the user's grid ends.
pub(super) fn grid_ends_taken(program: &Program, grouping: Grouping) -> Vec<usize> {
    let asks_for_size = |stmt: &Stmt| {
        let mut asks = false;
        for expr in stmt.exprs() {
            expr.walk(&mut |part| {
                asks |= matches!(part.op, Op::Builtin(Builtin::Position(Position::GlobalSize, _)));
            });
        }
        asks
    };
    let taken = |asks| if asks { grouping.padded_axes() } else { 0 };
    program.functions_that(asks_for_size).into_iter().map(taken).collect()
}

/// The statement at the top of a kernel that sends its spare items away.
pub(super) fn spare_items_return(grouping: Grouping) -> Option<String> {
    let is_spare = |axis| format!("get_global_id({axis}) >= {}", hidden::grid_end(axis));
    let tests: Vec<_> = (0..grouping.padded_axes()).map(is_spare).collect();
    (!tests.is_empty()).then(|| format!("if ({}) return;", tests.join(" || ")))
}

impl Writer<'_, '_> {
    /// The names of the grid's ends, which a call of this function passes on.
    pub fn grid_ends_for(&self, function: FunctionId) -> impl Iterator<Item = String> + use<> {
        (0..self.facts.grid_ends_taken[function]).map(hidden::grid_end)
    }

    pub fn position(&self, position: Position, axis: usize) -> Code {
        let ask = |function| Code::call(function, [Code::atom(axis.to_string())]);
        ask(match position {
            Position::GlobalSize if self.facts.grouping.padded_axes() > 0 => {
                return Code::atom(hidden::grid_end(axis)).infix("-", ask("get_global_offset"));
            }
            Position::GlobalId => "get_global_id",
            Position::GlobalSize => "get_global_size",
            Position::LocalId => "get_local_id",
            Position::LocalSize => "get_local_size",
            Position::GroupId => "get_group_id",
            Position::GroupCount => "get_num_groups",
        })
    }
}
