//! Decides which of a kernel's arrays to watch, and how finely.
//!
//! ```text
//! ps[i].mass = ps[j].charge      `ps` is read and written, and has a cell for each number in it
//! out[k] = ps[i]                 `out` is only written, and has a cell for each element
//! atomic_add(&counts[k], 1)      `counts` cannot race, and is left out
//! ```
//!
//! Invariant: two accesses that start in one cell overlap, since no access is smaller than a cell.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::accesses::{self, Access, AccessKind};
use crate::ir::passes::origins::{Origins, shared_arrays};
use crate::ir::{
    Builtin, Effect, Expr, Line, Memory, Op, Position, Program, Stmt, StmtKind, Type, Variable, walk,
    walk_exprs,
};

#[derive(Debug)]
pub struct Watchlist {
    pub arrays: Vec<WatchedArray>,
    /// Each comes after those that the kernel reaches before it.
    pub sites: Vec<AccessSite>,
    pub has_barriers: bool,
    /// For each dimension, whether the kernel asks for any id along it.
    pub knows_dimension: [bool; 3],
}

#[derive(Debug)]
pub struct WatchedArray {
    /// A parameter of the kernel, or a variable in local memory.
    pub variable: Arc<Variable>,
    /// Those of its accesses that conflict with some other.
    pub kinds: BTreeSet<AccessKind>,
    pub cell_bytes: u64,
    /// Whether its elements are only ever accessed whole, so that each is one cell.
    pub is_whole: bool,
}

/// The accesses of one kind on one line.
#[derive(Debug)]
pub struct AccessSite {
    pub line: Line,
    pub kind: AccessKind,
    /// Whether the line stores to a place that it has just read, as `+=` does.
    pub is_update: bool,
    pub barriers_before: usize,
    /// The loops, branches and calls that it is in, from the outermost.
    pub around: Vec<Enclosure>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enclosure {
    /// Tells it from another statement on the same line.
    number: usize,
    pub line: Line,
    pub is_loop: bool,
}

impl WatchedArray {
    pub fn is_local(&self) -> bool {
        is_local(&self.variable)
    }
}

fn is_local(array: &Variable) -> bool {
    array.memory == Memory::Local || matches!(array.ty, Type::Pointer(Memory::Local, _))
}

impl Watchlist {
    /// It lists those of the wanted arrays that could race.
    pub fn of(program: &Program, is_wanted: impl Fn(&Variable) -> bool) -> Self {
        let survey = Survey::of(program);
        let mut arrays = shared_arrays(program);
        arrays.retain(|array| is_wanted(array));
        let in_parts = survey.accessed_in_parts(&arrays);
        let watched = |variable: Arc<Variable>| {
            let own = || survey.touches.iter().filter(|touch| touch.arrays.contains(&variable.id));
            let all: BTreeSet<_> = own().map(|touch| touch.kind).collect();
            let conflicts = |kind: &AccessKind| all.iter().any(|other| kind.conflicts_with(*other));
            let kinds: BTreeSet<_> = all.iter().copied().filter(conflicts).collect();
            let is_whole = !in_parts.contains(&variable.id);
            let sizes = own().map(|touch| if is_whole { touch.ty.size() } else { smallest_part(&touch.ty) });
            let cell_bytes = sizes.min()?.max(1);
            (!kinds.is_empty()).then_some(WatchedArray { variable, kinds, cell_bytes, is_whole })
        };
        let arrays = arrays.into_iter().filter_map(watched).collect();
        let (has_barriers, knows_dimension) = (survey.barriers > 0, known_dimensions(program));
        Self { arrays, has_barriers, knows_dimension, sites: survey.sites }
    }

    pub(super) fn site(&self, line: Line, kind: AccessKind) -> Option<usize> {
        self.sites.iter().position(|site| (site.line, site.kind) == (line, kind))
    }
}

/// The ids of the arrays that an item may hand to another with a fence and an atomic operation. That orders
/// their accesses in a way that barriers alone do not show.
pub fn handed_over(program: &Program) -> Vec<usize> {
    if !program.functions_that(is_fence)[program.functions.len()] {
        return Vec::new();
    }
    let survey = Survey::of(program);
    shared_arrays(program).iter().filter(|array| survey.is_handed_over(array)).map(|array| array.id).collect()
}

fn known_dimensions(program: &Program) -> [bool; 3] {
    let mut is_known = [false; 3];
    for function in program.all_functions() {
        walk_exprs(&function.body, &mut |expr| {
            if let Op::Builtin(Builtin::Position(position, dimension)) = expr.op {
                is_known[dimension] |=
                    matches!(position, Position::GlobalId | Position::LocalId | Position::GroupId);
            }
        });
    }
    is_known
}

fn is_fence(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Effect { effect: Effect::Fence, .. })
}

fn smallest_part(ty: &Type) -> u64 {
    match ty {
        Type::Vector(..) | Type::Array(..) => smallest_part(&ty.element()),
        Type::Struct(_) if !ty.is_union() => {
            ty.fields().iter().filter(|field| field.size() > 0).map(smallest_part).min().unwrap_or(1)
        }
        _ => ty.size(),
    }
}

/// An access, without its place.
struct Touch {
    kind: AccessKind,
    ty: Type,
    arrays: Vec<usize>,
}

/// One walk through the kernel in the order of its text, and through each function at its first call.
struct Survey<'a> {
    program: &'a Program,
    origins: Origins,
    has_fence: Vec<bool>,
    is_visited: Vec<bool>,
    touches: Vec<Touch>,
    sites: Vec<AccessSite>,
    site_indices: BTreeMap<(Line, AccessKind), usize>,
    barriers: usize,
    statements: usize,
    around: Vec<Enclosure>,
    /// How many of the touches may come before a fence.
    fenced: usize,
    has_atomics: bool,
    has_local_atomics: bool,
}

impl<'a> Survey<'a> {
    fn of(program: &'a Program) -> Self {
        let mut survey = Self {
            program,
            origins: Origins::of(program),
            has_fence: program.functions_that(is_fence),
            is_visited: vec![false; program.functions.len()],
            touches: Vec::new(),
            sites: Vec::new(),
            site_indices: BTreeMap::new(),
            barriers: 0,
            statements: 0,
            around: Vec::new(),
            fenced: 0,
            has_atomics: false,
            has_local_atomics: false,
        };
        survey.block(&program.kernel.body);
        survey
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            self.own_accesses(stmt);
            self.statements += 1;
            let is_loop = matches!(stmt.kind, StmtKind::Loop { .. });
            self.around.push(Enclosure { number: self.statements, line: stmt.line, is_loop });
            for callee in stmt.callees() {
                if !std::mem::replace(&mut self.is_visited[callee], true) {
                    self.block(&self.program.functions[callee].body);
                }
            }
            stmt.blocks().for_each(|inner| self.block(inner));
            self.around.pop();
            self.barriers += usize::from(matches!(stmt.kind, StmtKind::Barrier));
            let fences = |stmt: &Stmt| is_fence(stmt) || stmt.callees().iter().any(|id| self.has_fence[*id]);
            // All of a loop's body comes before the fence of its next turn.
            if fences(stmt) || is_loop && stmt.any(&fences) {
                self.fenced = self.touches.len();
            }
        }
        self.note_updates(block);
    }

    fn own_accesses(&mut self, stmt: &Stmt) {
        accesses::reads(stmt, &mut |read| {
            self.note(&read, stmt.line);
            Vec::new()
        });
        accesses::changes(stmt).iter().for_each(|change| self.note(change, stmt.line));
    }

    fn note(&mut self, Access { kind, place, .. }: &Access, line: Line) {
        let (kind, arrays) = (*kind, self.origins.arrays_of_place(place));
        self.has_atomics |= kind.is_atomic();
        self.has_local_atomics |= kind.is_atomic() && place.memory() == Some(Memory::Local);
        if arrays.is_empty() {
            return;
        }
        self.touches.push(Touch { kind, ty: place.ty.clone(), arrays });
        self.site_indices.entry((line, kind)).or_insert_with(|| {
            let (barriers_before, around) = (self.barriers, self.around.clone());
            self.sites.push(AccessSite { line, kind, is_update: false, barriers_before, around });
            self.sites.len() - 1
        });
    }

    /// Finds the lines whose only read of an array is of the very place that they then write.
    fn note_updates(&mut self, block: &[Stmt]) {
        for statements in block.chunk_by(|a, b| a.line == b.line) {
            let Some(StmtKind::Assign { place, .. }) = statements.last().map(|last| &last.kind) else {
                continue;
            };
            let (arrays, mut read) = (self.origins.arrays_of_place(place), Vec::new());
            walk(statements, &mut |stmt| {
                accesses::reads(stmt, &mut |access| {
                    read.push(access.place);
                    Vec::new()
                });
            });
            read.retain(|other| self.origins.arrays_of_place(other) == arrays);
            if !read.is_empty() && read.iter().all(|other| is_same(other, place)) {
                let site = self.site_indices.get(&(statements[0].line, AccessKind::Write));
                site.into_iter().for_each(|site| self.sites[*site].is_update = true);
            }
        }
    }

    fn is_handed_over(&self, array: &Variable) -> bool {
        let has_signal = if is_local(array) { self.has_local_atomics } else { self.has_atomics };
        let is_plain_access = |touch: &Touch| !touch.kind.is_atomic() && touch.arrays.contains(&array.id);
        has_signal && self.touches[..self.fenced].iter().any(is_plain_access)
    }

    /// The arrays of which something other than an element is accessed, and those that share an access with
    /// one of them.
    fn accessed_in_parts(&self, arrays: &[Arc<Variable>]) -> BTreeSet<usize> {
        let mut in_parts = BTreeSet::new();
        loop {
            let known = in_parts.len();
            for Touch { ty, arrays: touched, .. } in &self.touches {
                let mut own = arrays.iter().filter(|array| touched.contains(&array.id));
                if own.any(|array| array.ty.element() != *ty || in_parts.contains(&array.id)) {
                    in_parts.extend(touched);
                }
            }
            if in_parts.len() == known {
                return in_parts;
            }
        }
    }
}

/// Whether two expressions are written alike.
fn is_same(a: &Expr, b: &Expr) -> bool {
    let is_same_op = match (&a.op, &b.op) {
        (Op::Variable(a), Op::Variable(b)) => a.id == b.id,
        (a, b) => format!("{a:?}") == format!("{b:?}"),
    };
    is_same_op && a.args.len() == b.args.len() && a.args.iter().zip(&b.args).all(|(a, b)| is_same(a, b))
}
