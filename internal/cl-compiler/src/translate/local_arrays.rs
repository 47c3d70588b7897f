//! A `local_array` in a loop is the same memory in every turn, where the host makes a new one. The two agree
//! as long as no turn can reach the array of an earlier one, so a loop that hands such an array on is
//! refused.
//!
//! ```text
//! for .. { let tile = local_array(64); sum += tile[0]; }     accepted
//! for .. { previous = local_array(64); }                     refused: the next turn would overwrite it
//! ```

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::state::{Flow, Stop};
use crate::ir::{Expr, Memory, Stmt, StmtKind, Type, walk, walk_exprs};

/// The local arrays that a block makes, given that its variables start at `first_variable`.
pub(super) fn made_in(block: &[Stmt], first_variable: usize) -> FxHashSet<usize> {
    let mut arrays = FxHashSet::default();
    walk_exprs(block, &mut |expr| {
        let variable = expr.as_variable().filter(|variable| variable.memory == Memory::Local);
        arrays.extend(variable.map(|variable| variable.id).filter(|id| *id >= first_variable));
    });
    arrays
}

/// Whether a value of this type can lead to local memory, through any number of pointers.
pub(super) fn leads_to_local(ty: &Type) -> bool {
    match ty {
        Type::Pointer(Memory::Local, _) => true,
        Type::Pointer(_, inner) | Type::Array(inner, _) => leads_to_local(inner),
        _ => false,
    }
}

impl Builder {
    /// `body` is that of a loop, whose variables start at `first_variable`.
    pub fn refuse_kept_local_arrays(&self, body: &[Stmt], first_variable: usize) -> Flow<()> {
        // The arrays, and then every variable that may point into one.
        let (mut holders, mut known, mut escape) = (made_in(body, first_variable), 0, None);
        while holders.len() > known {
            known = holders.len();
            walk(body, &mut |stmt| {
                let mut passed = stmt.exprs().into_iter().skip(is_assignment(stmt).into());
                if !passed.any(|value| leads_to_local(&value.ty) && mentions(value, &holders)) {
                    return;
                }
                let targets = stmt.targets().into_iter().filter(|target| leads_to_local(&target.ty));
                let targets: Vec<usize> = targets.map(|target| target.id).collect();
                if targets.iter().any(|id| *id < first_variable) || stores_through_pointer(stmt, &holders) {
                    escape.get_or_insert(stmt.line);
                }
                holders.extend(targets);
            });
        }
        escape.map_or(Ok(()), |line| {
            let problem = "this keeps a `local_array` beyond the turn of the loop that made it, but on a \
                           device every turn has the same memory; make the arrays before the loop";
            Err(Stop::Error(line, problem.to_owned()))
        })
    }
}

fn is_assignment(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Assign { .. })
}

fn mentions(value: &Expr, variables: &FxHashSet<usize>) -> bool {
    let mut is_found = false;
    value.walk(&mut |part| is_found |= part.as_variable().is_some_and(|found| variables.contains(&found.id)));
    is_found
}

/// Whether the statement may put a pointer to local memory in a variable that it does not name, and that is
/// no holder.
fn stores_through_pointer(stmt: &Stmt, holders: &FxHashSet<usize>) -> bool {
    match &stmt.kind {
        StmtKind::Assign { place, .. } => place.root().is_none() && !mentions(place, holders),
        StmtKind::Call { args, .. } => args.iter().any(|arg| {
            matches!(&arg.ty, Type::Pointer(Memory::Private, target) if leads_to_local(target))
                && !mentions(arg, holders)
        }),
        _ => false,
    }
}
