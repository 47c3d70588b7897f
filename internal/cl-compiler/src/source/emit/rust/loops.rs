//! Loops. A counter must end its loop even where adding the step would wrap around.

use super::hints::loops_over_loaded_ranges;
use super::writer::{Destination, Writer};
use crate::ir::{
    BinaryOp, Builtin, Counter, Expr, Label, Memory, Op, Position, Scalar, Stmt, Variable, jumps_out,
    walk_exprs,
};

/// No device comes near this many items along one side of a group.
const LARGEST_GROUP_SIDE: i128 = 1 << 16;

fn may_compute_with_floats(body: &[Stmt]) -> bool {
    let mut is_found = body.iter().any(|stmt| stmt.any(&|stmt| !stmt.callees().is_empty()));
    walk_exprs(body, &mut |expr| {
        let is_arithmetic = matches!(expr.op, Op::Binary(_) | Op::Builtin(Builtin::Math(_)));
        is_found |= is_arithmetic && expr.ty.lane().is_some_and(Scalar::is_float);
    });
    is_found
}

/// Whether it may have more turns than a compiler that stalls on exits can unroll quickly.
fn may_be_long(counter: &Counter) -> bool {
    const MOST_TURNS: i128 = 12;
    counter.end.as_whole().zip(counter.start.as_whole()).is_none_or(|(end, start)| end - start > MOST_TURNS)
}

impl Writer<'_, '_> {
    pub fn repeat(&mut self, label: Label, counter: Option<&Counter>, unrolls: bool, body: &[Stmt]) {
        self.loops.push(label);
        let has_unknown_length = !unrolls && counter.is_some_and(|counter| !counter.end.is_constant());
        // These are short and uneven, so the turns that unrolling leaves over cost more than it saves.
        let loaded_loops = || self.loaded_loops.get_or_init(|| loops_over_loaded_ranges(&self.function.body));
        if self.unit.device.compiler_quirks().leaves_loops_rolled
            && has_unknown_length
            && self.facts.sizes.is_worth_unrolling(body)
            && !loaded_loops().contains(&label)
        {
            self.put("#pragma unroll 4");
        }
        if self.unit.device.compiler_quirks().reorders_floats_in_loops
            && !self.facts.program.is_fast_math
            && may_compute_with_floats(body)
        {
            self.put("#pragma clang loop vectorize(disable)");
        }
        if self.unit.device.compiler_quirks().stalls_on_unrolled_exits
            && !unrolls
            && counter.is_some_and(may_be_long)
            && jumps_out(body, Some(label))
        {
            self.put("#pragma nounroll");
        }
        self.put_loop(counter, unrolls, |this| {
            this.block(body);
            this.put_label(Destination::NextTurn(label));
        });
        self.loops.pop();
        self.put_label(Destination::After(label));
    }

    /// A loop that the IR does not have, from a start to an end by a step.
    pub fn count(
        &mut self,
        [start, end, step]: [Expr; 3],
        unrolls: bool,
        body: impl FnOnce(&mut Self, Expr),
    ) {
        let variable = self.new_variable("i", start.ty.clone(), Memory::Private);
        let index = Expr::variable(&variable);
        self.put_loop(Some(&Counter { variable, start, end, step, has_room: false }), unrolls, |this| {
            body(this, index)
        });
    }

    fn put_loop(&mut self, counter: Option<&Counter>, unrolls: bool, body: impl FnOnce(&mut Self)) {
        let scope = self.unit.names.open_scope();
        let head = counter.map_or("for (;;)".to_owned(), |counter| self.loop_head(counter));
        if unrolls {
            self.put("#pragma unroll");
        }
        self.braced(&head, body);
        self.unit.names.close_scope(scope);
    }

    fn loop_head(&mut self, Counter { variable, start, end, step, has_room }: &Counter) -> String {
        let (first, declared) = (self.loose(start), self.declare(variable));
        let index = self.expr(&Expr::variable(variable));
        let most = variable.ty.lane().map_or(0, Scalar::max);
        let advance = match step.as_whole() {
            Some(1) => format!("{index}++"),
            _ if *has_room || self.largest(end) - 1 + self.largest(step) <= most => {
                format!("{index} += {}", self.loose(step))
            }
            _ => format!("{index} = add_sat({index}, {})", self.cast(step, &variable.ty)),
        };
        self.note_largest(variable, end);
        format!("for ({declared} = {first}; {}; {advance})", index.infix("<", self.loose(end)))
    }

    /// Notes that the variable is never larger than `bound` can be.
    pub fn note_largest(&mut self, variable: &Variable, bound: &Expr) {
        if variable.ty.as_scalar().is_some_and(Scalar::is_integer) {
            self.largest.insert(variable.id, self.largest(bound));
        }
    }

    /// A number that the integer never exceeds.
    fn largest(&self, expr: &Expr) -> i128 {
        let is_unsigned =
            |expr: &Expr| expr.ty.as_scalar().is_some_and(|ty| !ty.is_signed() && !ty.is_float());
        let arg = |index: usize| self.largest(&expr.args[index]);
        let found = match &expr.op {
            Op::Number(number, _) => Some(number.whole()),
            Op::Variable(variable) => self.largest.get(&variable.id).copied(),
            Op::Builtin(Builtin::Position(Position::LocalId | Position::LocalSize, _)) => {
                Some(LARGEST_GROUP_SIDE)
            }
            // A launch refuses a larger grid, but may start it anywhere.
            Op::Builtin(Builtin::Position(Position::GlobalId, _)) => None,
            Op::Builtin(Builtin::Position(..)) => Some(i64::MAX.into()),
            Op::Binary(BinaryOp::Min) => Some(arg(0).min(arg(1))),
            _ if !expr.args.first().is_some_and(is_unsigned) => None,
            Op::Cast | Op::Binary(BinaryOp::Divide | BinaryOp::ShiftRight | BinaryOp::Remainder) => {
                Some(arg(0))
            }
            Op::Binary(BinaryOp::Add) => Some(arg(0) + arg(1)),
            Op::Binary(BinaryOp::Multiply) => arg(0).checked_mul(arg(1)),
            _ => None,
        };
        let most = expr.ty.lane().map_or(0, Scalar::max);
        found.unwrap_or(most).min(most)
    }
}
