//! Decides where each variable is declared, since the IR has no declarations.
//!
//! A variable goes in the innermost block that covers all its uses, before the first statement that has one.
//! One that is pointed to goes in the function's own block, because a pointer may outlive any other.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{Function, Memory, Op, Stmt, StmtKind, Variable};

#[derive(Default)]
pub(super) struct Scopes {
    /// The private variables to declare before each statement, by its address.
    before: FxHashMap<usize, Vec<Arc<Variable>>>,
    mentions: FxHashMap<usize, usize>,
    /// The variables in local memory, which C declares at the top of a kernel.
    pub shared: Vec<Arc<Variable>>,
}

/// The blocks around a statement, outermost first. Each is given by its address and that of its statement on
/// the way.
type Path = Vec<(usize, usize)>;

#[derive(Default)]
struct Survey {
    path: Path,
    /// In the order of their first use, each with as much of the path to that use as all its uses share.
    variables: Vec<(Arc<Variable>, Path)>,
    indices: FxHashMap<usize, usize>,
    mentions: FxHashMap<usize, usize>,
    counters: Vec<usize>,
}

fn address(stmt: &Stmt) -> usize {
    std::ptr::from_ref(stmt) as usize
}

impl Scopes {
    /// The function's parameters and results and its loops' counters are left out.
    pub fn of(function: &Function, is_pointed_to: &[bool]) -> Self {
        let mut survey = Survey::default();
        survey.block(&function.body);
        survey.counters.sort_unstable();
        let mut scopes = Self { mentions: survey.mentions, ..Self::default() };
        for (variable, path) in survey.variables {
            let is_declared = survey.counters.binary_search(&variable.id).is_ok()
                || function.params.iter().chain(&function.results).any(|other| other.id == variable.id);
            let (_, stmt) = path[if is_pointed_to[variable.id] { 0 } else { path.len() - 1 }];
            match variable.memory {
                Memory::Private if !is_declared => scopes.before.entry(stmt).or_default().push(variable),
                Memory::Local => scopes.shared.push(variable),
                _ => {}
            }
        }
        scopes
    }

    pub fn declares_before(&self, stmt: &Stmt) -> bool {
        self.before.contains_key(&address(stmt))
    }

    pub fn take_before(&mut self, stmt: &Stmt) -> Vec<Arc<Variable>> {
        self.before.remove(&address(stmt)).unwrap_or_default()
    }

    /// How often the function reads or writes the variable.
    pub fn mentions(&self, variable: &Variable) -> usize {
        self.mentions.get(&variable.id).copied().unwrap_or(0)
    }
}

impl Survey {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            self.path.push((block.as_ptr() as usize, address(stmt)));
            for expr in stmt.exprs() {
                expr.walk(&mut |expr| {
                    if let Op::Variable(variable) = &expr.op {
                        self.mention(variable);
                    }
                });
            }
            match &stmt.kind {
                StmtKind::Loop { counter: Some(counter), .. } => self.counters.push(counter.variable.id),
                StmtKind::Assign { .. } => {}
                _ => stmt.targets().into_iter().for_each(|target| self.mention(target)),
            }
            stmt.blocks().for_each(|inner| self.block(inner));
            self.path.pop();
        }
    }

    fn mention(&mut self, variable: &Arc<Variable>) {
        *self.mentions.entry(variable.id).or_default() += 1;
        let index = *self.indices.entry(variable.id).or_insert(self.variables.len());
        match self.variables.get_mut(index) {
            Some((_, first)) => {
                first.truncate(first.iter().zip(&self.path).take_while(|(a, b)| a.0 == b.0).count());
            }
            None => self.variables.push((variable.clone(), self.path.clone())),
        }
    }
}

/// Whether all of the variable is sure to have a value when control comes out of the statement's end.
pub(super) fn assigns(stmt: &Stmt, variable: &Variable) -> bool {
    let in_block = |block: &[Stmt]| block.iter().any(|stmt| assigns(stmt, variable));
    match &stmt.kind {
        StmtKind::Assign { place, .. } => place.as_variable().is_some_and(|place| place.id == variable.id),
        StmtKind::Effect { .. } | StmtKind::Call { .. } => {
            stmt.targets().iter().any(|target| target.id == variable.id)
        }
        StmtKind::If { then, otherwise, .. } => in_block(then) && in_block(otherwise),
        _ => false,
    }
}
