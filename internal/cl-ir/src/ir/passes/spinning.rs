//! Ends loops that would otherwise go on for ever.
//!
//! A *watched* loop asks now and then whether it should give up, and if so leaves as a failed check does. The
//! answer is yes if its launch has faulted, or if the item has taken more turns than the host allows. Two
//! kinds of kernel need it:
//!
//! - A spin lock or a look-back waits for a value that a faulted item will never store. So in a kernel that
//!   can fault, each loop that has an atomic operation and no counter is watched. The first fault is in the
//!   log by then, so this one is never reported.
//! - The tuner must be able to stop a variant. In the form that it builds for that, every loop that may not
//!   end is.
//!
//! Only the second kind has a limit on its turns, and the library's own waits never have one. They end unless
//! something has faulted, and the sort's unchecked indices rely on their being seen through.
//!
//! ```text
//! loop {                                loop {
//!                                           turns = turns + 1
//!                                  =>       if turns % 256 == 0 { check !has_launch_faulted(turns) }
//!     if flag_is_set { break }              if flag_is_set { break }
//! }                                     }
//! ```

use rustc_hash::FxHashSet;

use super::uniformity::Uniformity;
use crate::ir::{
    BinaryOp, Counter, Effect, Expr, Line, Op, Program, Scalar, Stmt, StmtKind, Type, Variable, walk_exprs,
};

/// Asking reads a word that all items share, which would slow a short retry down.
const TURNS_BETWEEN_QUESTIONS: i128 = 256;

/// A loop that counts further than this, such as over `0..u64::MAX`, is meant to end in some other way.
const MOST_COUNTED_TURNS: i128 = 1 << 31;

pub(super) fn end_after_faults(program: &mut Program) {
    let kernel_has = |test: fn(&Stmt) -> bool| program.functions_that(test)[program.functions.len()];
    if !kernel_has(|stmt| matches!(stmt.kind, StmtKind::Check { .. })) || kernel_has(Stmt::asks_about_faults)
    {
        return;
    }
    let may_wait = test_for_waits(program);
    watch(program, &|counter, body| (counter.is_none() && may_wait(body)).then_some(Turns::Any));
}

/// Gives a test of whether a loop with some body may be waiting for another item.
fn test_for_waits(program: &Program) -> impl Fn(&[Stmt]) -> bool + use<> {
    let is_atomic = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Effect { effect: Effect::Atomic(_), .. });
    let has_atomics = program.functions_that(is_atomic);
    move |body| {
        let may_wait = |stmt: &Stmt| is_atomic(stmt) || stmt.callees().iter().any(|id| has_atomics[*id]);
        body.iter().any(|stmt| stmt.any(&may_wait))
    }
}

/// Watches every loop that may not end, unless that would let only some of a group's items come to a barrier.
pub fn make_stoppable(program: &mut Program, is_of_library: bool) {
    let is_endless =
        |Counter { end, .. }: &Counter| end.as_whole().is_some_and(|end| end >= MOST_COUNTED_TURNS - 1);
    let (mut stoppable, may_wait) = (program.clone(), test_for_waits(program));
    let turns = |body: &[Stmt]| if is_of_library && may_wait(body) { Turns::Any } else { Turns::Limited };
    watch(&mut stoppable, &|counter, body| counter.is_none_or(is_endless).then(|| turns(body)));
    if Uniformity::of(&stoppable).divergence(&stoppable).is_none() {
        *program = stoppable;
    }
}

/// How many turns a watched loop may take.
#[derive(PartialEq)]
enum Turns {
    Any,
    Limited,
}

/// Says by a loop's counter and body whether to watch it, and how.
type Choice<'a> = &'a dyn Fn(Option<&Counter>, &[Stmt]) -> Option<Turns>;

fn watch(program: &mut Program, choose: Choice<'_>) {
    // A function that is called inside an expression has no way to fault. All of its loops have counters.
    let mut in_expressions = FxHashSet::default();
    for function in program.all_functions() {
        walk_exprs(&function.body, &mut |expr| {
            in_expressions.extend(if let Op::Call(id) = expr.op { Some(id) } else { None });
        });
    }
    let mut watcher =
        Watcher { choose, turns: None, variable_count: program.variable_count, site: program.site_count };
    for (_, function) in
        program.all_functions_mut().enumerate().filter(|(id, _)| !in_expressions.contains(id))
    {
        watcher.block(&mut function.body);
        if let Some(turns) = watcher.turns.take() {
            let kind = StmtKind::Assign { place: turns, value: number(0) };
            function.body.insert(0, Stmt { kind, line: function.line });
        }
    }
    program.variable_count = watcher.variable_count;
}

fn number(value: i128) -> Expr {
    Expr::whole(Scalar::U64, value)
}

struct Watcher<'a> {
    choose: Choice<'a>,
    /// One count for all the loops of the present function, so that nested ones do not multiply the limit.
    turns: Option<Expr>,
    variable_count: usize,
    /// One that no message has.
    site: usize,
}

impl Watcher<'_> {
    fn block(&mut self, block: &mut [Stmt]) {
        for stmt in block {
            stmt.blocks_mut().for_each(|inner| self.block(inner));
            if let StmtKind::Loop { counter, body, .. } = &mut stmt.kind
                && let Some(allowed) = (self.choose)(counter.as_ref(), body)
            {
                body.splice(..0, self.start_of_turn(allowed, stmt.line));
            }
        }
    }

    fn start_of_turn(&mut self, allowed: Turns, line: Line) -> [Stmt; 2] {
        let at_line = |kind| Stmt { kind, line };
        let turns = self.turns.take();
        let turns = turns.unwrap_or_else(|| {
            Expr::variable(&Variable::private(
                &mut self.variable_count,
                "turns",
                Type::Scalar(Scalar::U64),
                true,
            ))
        });
        self.turns = Some(turns.clone());
        let answer = Variable::private(&mut self.variable_count, "is_abandoned", Type::BOOL, false);
        let condition = Expr::variable(&answer).negated();
        let question = [
            StmtKind::Effect {
                effect: Effect::HasLaunchFaulted,
                args: vec![if allowed == Turns::Limited { turns.clone() } else { number(0) }],
                result: Some(answer),
            },
            StmtKind::Check { site: self.site, condition, values: Vec::new() },
        ];
        let is_due =
            turns.clone().binary(BinaryOp::Remainder, number(TURNS_BETWEEN_QUESTIONS)).equals(number(0));
        [
            StmtKind::Assign { place: turns.clone(), value: turns.plus(number(1)) },
            StmtKind::If { condition: is_due, then: question.map(at_line).into(), otherwise: Vec::new() },
        ]
        .map(at_line)
    }
}
