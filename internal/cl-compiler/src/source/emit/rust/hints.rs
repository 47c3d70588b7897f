//! When to steer a CPU driver's optimiser. No hint changes a result.

use rustc_hash::FxHashSet;

use crate::ir::{
    Counter, Expr, FunctionId, Label, Op, Program, Scalar, Stmt, StmtKind, Type, walk, walk_exprs,
};

/// A larger function gains little by being inlined, and its copies would be slow to compile.
const MOST_INLINED_STATEMENTS: usize = 256;

/// In a longer loop the counting hardly shows.
const MOST_UNROLLED_STATEMENTS: usize = 8;

/// Such a vector fills one of a CPU's registers.
const WIDE_VECTOR_LANES: usize = 8;

/// How many statements each function has, with all that it calls written out.
pub(super) struct Sizes(Vec<usize>);

impl Sizes {
    pub fn of(program: &Program) -> Self {
        let mut sizes = Self(Vec::new());
        for function in &program.functions {
            sizes.0.push(sizes.of_block(&function.body));
        }
        sizes
    }

    fn of_block(&self, block: &[Stmt]) -> usize {
        let mut size = 0usize;
        walk(block, &mut |stmt| {
            size = stmt.callees().iter().fold(size + 1, |size, callee| size + self.0[*callee]);
        });
        size.min(MOST_INLINED_STATEMENTS + 1)
    }

    pub fn is_worth_inlining(&self, function: FunctionId) -> bool {
        self.0[function] <= MOST_INLINED_STATEMENTS
    }

    /// Whether a loop is short, and cannot be vectorised since it leaves early or adds up floats in order.
    pub fn is_worth_unrolling(&self, body: &[Stmt]) -> bool {
        let has = |test: fn(&Stmt) -> bool| body.iter().any(|stmt| stmt.any(&test));
        self.of_block(body) <= MOST_UNROLLED_STATEMENTS
            && !has(|stmt| matches!(stmt.kind, StmtKind::Loop { .. }) || stmt.is_collective())
            && has(|stmt| matches!(stmt.kind, StmtKind::Break(_)) || accumulates_floats(stmt))
    }
}

fn accumulates_floats(stmt: &Stmt) -> bool {
    let StmtKind::Assign { place, value } = &stmt.kind else { return false };
    let id = |expr: &Expr| expr.as_variable().map(|variable| variable.id);
    place.ty.lane().is_some_and(Scalar::is_float)
        && id(place).is_some()
        && value.args.iter().any(|operand| id(operand) == id(place))
}

/// Whether the kernel would lose by having its items run side by side, in the lanes of vectors.
pub(super) fn suits_one_item_at_a_time(program: &Program) -> bool {
    let body = &program.kernel.body;
    !body.iter().any(|stmt| stmt.any(&Stmt::is_collective))
        && program.all_functions().any(|function| {
            computes_with_wide_vectors(&function.body) || !loops_over_loaded_ranges(&function.body).is_empty()
        })
}

/// Its own vectors are then taken apart and shuffled.
fn computes_with_wide_vectors(body: &[Stmt]) -> bool {
    let mut is_found = false;
    walk_exprs(body, &mut |expr| {
        is_found |=
            matches!(expr.ty, Type::Vector(_, WIDE_VECTOR_LANES..)) && matches!(expr.op, Op::Binary(_));
    });
    is_found
}

/// As over a row of a sparse matrix: each lane then needs a load of its own, and waits for the longest row.
pub(super) fn loops_over_loaded_ranges(body: &[Stmt]) -> Vec<Label> {
    let (mut loaded, mut loops) = (FxHashSet::default(), Vec::new());
    let is_loaded = |expr: &Expr, loaded: &FxHashSet<usize>| {
        let mut is_loaded = false;
        expr.walk(&mut |part| {
            is_loaded |= part.is_load() || part.as_variable().is_some_and(|found| loaded.contains(&found.id));
        });
        is_loaded
    };
    walk(body, &mut |stmt| match &stmt.kind {
        StmtKind::Assign { place, value } if is_loaded(value, &loaded) => {
            loaded.extend(place.as_variable().map(|variable| variable.id));
        }
        StmtKind::Loop { label, counter: Some(Counter { start, end, .. }), .. } => {
            loops.extend((is_loaded(start, &loaded) && is_loaded(end, &loaded)).then_some(*label));
        }
        _ => {}
    });
    loops
}
