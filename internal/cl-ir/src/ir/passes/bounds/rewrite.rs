//! Makes the proved form: drops the checks that pass, and computes small sizes in `i32`.
//!
//! Signed arithmetic that cannot overflow is what a C compiler does most with: it may widen it again, or fold
//! a constant into an address. Each claim that a change relies on is noted, since a launch has to prove just
//! those.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::claim::{Claim, Claims, small_values};
use crate::ir::{BinaryOp, Counter, Expr, Op, Program, Scalar, Stmt, StmtKind, Type, Variable};

const SMALL: Scalar = Scalar::I32;

/// The program as it may be where the `granted` claims hold, and those among them that it relies on.
pub(super) fn rewrite(program: &Program, granted: &Claims) -> (Program, Claims) {
    let mut this = Rewriter { program, granted, used: Claims::default(), narrowed: FxHashMap::default() };
    let mut proved = program.clone();
    for function in proved.all_functions_mut() {
        function.params =
            function.params.iter().map(|param| this.narrowed(param).unwrap_or(param.clone())).collect();
        function.body = this.block(&function.body);
    }
    (proved, this.used)
}

struct Rewriter<'a> {
    /// It keeps the expressions alive whose ids the claims name.
    program: &'a Program,
    granted: &'a Claims,
    used: Claims,
    narrowed: FxHashMap<usize, Arc<Variable>>,
}

impl Rewriter<'_> {
    fn relies_on(&mut self, claim: Claim) -> bool {
        let is_granted = self.granted.contains(&claim);
        self.used.extend(is_granted.then_some(claim));
        is_granted
    }

    /// The `i32` that stands for a variable, if it has one.
    fn narrowed(&mut self, variable: &Arc<Variable>) -> Option<Arc<Variable>> {
        let narrow =
            || Arc::new(Variable { name: variable.name.clone(), ty: Type::Scalar(SMALL), ..**variable });
        let is_small = self.relies_on(Claim::SmallVariable(variable.id));
        is_small.then(|| self.narrowed.entry(variable.id).or_insert_with(narrow).clone())
    }

    fn block(&mut self, block: &[Stmt]) -> Vec<Stmt> {
        block
            .iter()
            .filter_map(|stmt| Some(Stmt { kind: self.statement(&stmt.kind)?, line: stmt.line }))
            .collect()
    }

    fn statement(&mut self, kind: &StmtKind) -> Option<StmtKind> {
        Some(match kind {
            StmtKind::Check { site, .. } if self.relies_on(Claim::Passes(*site)) => return None,
            StmtKind::Check { site, condition, values } => StmtKind::Check {
                site: *site,
                condition: self.same(condition),
                values: self.all_same(values),
            },
            StmtKind::Assign { place, value } => {
                match place.as_variable().and_then(|variable| self.narrowed(variable)) {
                    Some(variable) => {
                        StmtKind::Assign { place: Expr::variable(&variable), value: self.narrow(value) }
                    }
                    None => StmtKind::Assign { place: self.place(place), value: self.same(value) },
                }
            }
            StmtKind::Effect { effect, args, result } => {
                StmtKind::Effect { effect: effect.clone(), args: self.all_same(args), result: result.clone() }
            }
            StmtKind::Call { function, args, results, route } => StmtKind::Call {
                route: *route,
                function: *function,
                args: self.arguments(*function, args),
                results: results.clone(),
            },
            StmtKind::If { condition, then, otherwise } => StmtKind::If {
                condition: self.same(condition),
                then: self.block(then),
                otherwise: self.block(otherwise),
            },
            StmtKind::Loop { label, counter, unrolls, body } => {
                let counter =
                    counter.as_ref().map(|counter| self.counter(counter, Claim::RoomForStep(*label)));
                StmtKind::Loop { label: *label, counter, unrolls: *unrolls, body: self.block(body) }
            }
            StmtKind::Block { label, body } => StmtKind::Block { label: *label, body: self.block(body) },
            StmtKind::Print { site, values } => {
                StmtKind::Print { site: *site, values: self.all_same(values) }
            }
            StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return | StmtKind::Barrier => kind.clone(),
            StmtKind::UnlessFaulted(_) | StmtKind::Vote => unreachable!("faults are contained afterwards"),
        })
    }

    fn counter(&mut self, counter: &Counter, room: Claim) -> Counter {
        let narrowed = self.narrowed(&counter.variable);
        let [start, end, step] = [&counter.start, &counter.end, &counter.step]
            .map(|part| if narrowed.is_some() { self.narrow(part) } else { self.same(part) });
        let has_room = narrowed.is_some() || step.as_whole() != Some(1) && self.relies_on(room);
        Counter { variable: narrowed.unwrap_or(counter.variable.clone()), start, end, step, has_room }
    }

    fn arguments(&mut self, function: usize, args: &[Expr]) -> Vec<Expr> {
        let pairs = self.program.functions[function].params.iter().zip(args);
        pairs
            .map(
                |(param, arg)| if self.narrowed(param).is_some() { self.narrow(arg) } else { self.same(arg) },
            )
            .collect()
    }

    /// The claims that would show a size to be small; `None` unless they are granted.
    fn smallness(&self, size: &Expr) -> Option<Option<Claim>> {
        let small = small_values(size.ty.as_scalar()?)?;
        if let Some(value) = size.as_whole() {
            return (small.min..=small.max).contains(&value).then_some(None);
        }
        let of_variable = size.as_variable().map(|variable| Claim::SmallVariable(variable.id));
        of_variable
            .into_iter()
            .chain([Claim::SmallValue(size.id())])
            .find(|claim| self.granted.contains(claim))
            .map(Some)
    }

    /// Relies on all these being small sizes, if that is granted.
    fn are_small(&mut self, sizes: &[Expr]) -> bool {
        let claims: Option<Vec<_>> = sizes.iter().map(|size| self.smallness(size)).collect();
        claims.map(|claims| self.used.extend(claims.into_iter().flatten())).is_some()
    }

    fn is_small(&mut self, size: &Expr) -> bool {
        self.are_small(std::slice::from_ref(size))
    }

    fn all_same(&mut self, exprs: &[Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.same(expr)).collect()
    }

    /// An expression of the same value and type.
    fn same(&mut self, expr: &Expr) -> Expr {
        let is_worth_narrowing = match &expr.op {
            Op::Variable(variable) => self.granted.contains(&Claim::SmallVariable(variable.id)),
            Op::Binary(_) => expr.args.iter().all(|operand| self.smallness(operand).is_some()),
            _ => false,
        };
        match expr.ty.as_scalar() {
            Some(ty) if is_worth_narrowing && self.is_small(expr) && self.can_narrow(expr) => {
                self.narrow(expr).cast(ty)
            }
            _ => self.place(expr),
        }
    }

    /// The same operation on rewritten operands, so that a place stays one.
    fn place(&mut self, expr: &Expr) -> Expr {
        let mut op = expr.op.clone();
        let args = match (&expr.op, &expr.args[..]) {
            (_, []) => return expr.clone(),
            (Op::Index, [sequence, index]) if index.as_number().is_none() && self.is_small(index) => {
                vec![self.same(sequence), self.narrow(index)]
            }
            (Op::Cast, [size]) if expr.ty.as_scalar().is_some() && self.is_small(size) => {
                return self.narrow(size).cast(expr.ty.as_scalar().unwrap_or(SMALL));
            }
            (Op::Binary(comparison), sizes) if comparison.is_comparison() && self.are_small(sizes) => {
                sizes.iter().map(|size| self.narrow(size)).collect()
            }
            (Op::Binary(inner), args) if self.relies_on(Claim::NoOverflow(expr.id())) => {
                op = Op::Exact(*inner);
                self.all_same(args)
            }
            (Op::Call(function), args) => self.arguments(*function, args),
            (_, args) => self.all_same(args),
        };
        Expr::new(op, args, expr.ty.clone())
    }

    /// Whether the operation gives the same in `i32`, if it and its operands are small.
    fn can_narrow(&self, size: &Expr) -> bool {
        match size.op {
            // A shift's amount is masked by the width.
            Op::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => {
                matches!(size.args[1].as_whole(), Some(0..31))
            }
            // `i32::MIN % -1` overflows.
            Op::Binary(BinaryOp::Divide | BinaryOp::Remainder) => size.ty == Type::USIZE,
            _ => true,
        }
    }

    /// The `i32` for a size that the caller knows to be small.
    fn narrow(&mut self, size: &Expr) -> Expr {
        let small = Type::Scalar(SMALL);
        match (&size.op, &size.args[..]) {
            (Op::Variable(variable), _) => {
                self.narrowed(variable).map_or(size.clone().cast(SMALL), |narrow| Expr::variable(&narrow))
            }
            (Op::Select, [condition, if_true, if_false]) => Expr::new(
                Op::Select,
                vec![self.same(condition), self.narrow(if_true), self.narrow(if_false)],
                small,
            ),
            (Op::Cast, [from]) if self.is_small(from) => self.narrow(from),
            // The low bits of an integer are those of any wider copy.
            (Op::Cast, [from]) if from.ty.as_scalar().is_some_and(|ty| !ty.is_float()) => {
                self.same(from).cast(SMALL)
            }
            (Op::Binary(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight)), [value, amount])
                if self.can_narrow(size) && self.is_small(value) =>
            {
                let value = self.narrow(value);
                match (op, amount.as_whole()) {
                    (BinaryOp::ShiftLeft, Some(amount)) => Expr::new(
                        Op::Exact(BinaryOp::Multiply),
                        vec![value, Expr::whole(SMALL, 1 << amount)],
                        small,
                    ),
                    _ => value.binary(*op, amount.clone()),
                }
            }
            (Op::Binary(op), [left, right]) if self.can_narrow(size) && self.are_small(&size.args) => {
                let (left, right) = (self.narrow(left), self.narrow(right));
                match op {
                    // Small operands cannot overflow 64 bits, so a small result is the true one.
                    BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => {
                        Expr::new(Op::Exact(*op), vec![left, right], small)
                    }
                    BinaryOp::Divide | BinaryOp::Remainder => {
                        left.cast(Scalar::U32).binary(*op, right.cast(Scalar::U32)).cast(SMALL)
                    }
                    _ => left.binary(*op, right),
                }
            }
            _ => self.place(size).cast(SMALL),
        }
    }
}
