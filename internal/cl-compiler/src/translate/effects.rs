//! What a block of IR does besides giving a value. Iterators ask, to know whether a closure's call may be
//! left out.
//!
//! ```text
//! y = x * 2      None, if the block declares `y`
//! y = a[x]       Faults, for its check
//! count += 1     Changes, if `count` is older than the block
//! ```
//!
//! Invariant: the answer may overstate, but never understates.

use crate::ir::{Stmt, StmtKind, walk};

/// What running some code does besides giving a value. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effects {
    None,
    /// It may fault, or never end.
    Faults,
    /// It may write memory or an earlier variable, print, or meet the other items.
    Changes,
}

impl Effects {
    /// Of a block whose own variables start at `first_variable`. `of_functions` has the effects of those that
    /// it calls.
    pub fn of(block: &[Stmt], first_variable: usize, of_functions: &[Self]) -> Self {
        let mut found = Self::None;
        walk(block, &mut |stmt| {
            found = found.max(match &stmt.kind {
                StmtKind::Assign { place, .. } => match place.root() {
                    Some(variable) if variable.id >= first_variable => Self::None,
                    _ => Self::Changes,
                },
                StmtKind::Effect { .. } | StmtKind::Print { .. } | StmtKind::Barrier => Self::Changes,
                StmtKind::Call { function, .. } => of_functions[*function],
                StmtKind::Check { .. } | StmtKind::Loop { counter: None, .. } => Self::Faults,
                _ => Self::None,
            });
        });
        found
    }
}
