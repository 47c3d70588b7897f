//! Statements, functions and whole programs. Control flow is structured: a jump only leaves or repeats a
//! block that holds it.

use std::fmt;
use std::sync::Arc;

use super::expr::{Expr, FunctionId, Op, Variable};
use super::operators::Effect;

/// A line of the user's Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    pub file: &'static str,
    pub number: u32,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}

/// Names a loop or block. Unique in its program.
pub type Label = usize;

/// Names a check or a print. The translator keeps the message of each.
pub type SiteId = usize;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub line: Line,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Assign {
        place: Expr,
        value: Expr,
    },
    Effect {
        effect: Effect,
        args: Vec<Expr>,
        result: Option<Arc<Variable>>,
    },
    Call {
        function: FunctionId,
        args: Vec<Expr>,
        results: Vec<Arc<Variable>>,
        /// Tells this call from the others of the function, in the message of a fault.
        route: usize,
    },
    If {
        condition: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    /// Without a counter it ends only by a jump.
    Loop {
        label: Label,
        counter: Option<Counter>,
        unrolls: bool,
        body: Vec<Stmt>,
    },
    Block {
        label: Label,
        body: Vec<Stmt>,
    },
    Break(Label),
    Continue(Label),
    /// Leaves the function, whose results have been assigned.
    Return,
    /// A fault unless the condition holds. The values go into its message.
    Check {
        site: SiteId,
        condition: Expr,
        values: Vec<Expr>,
    },
    Print {
        site: SiteId,
        values: Vec<Expr>,
    },
    Barrier,
    /// Statements that an item skips once it has faulted, and leaves when it does. See `passes::faults`.
    UnlessFaulted(Vec<Stmt>),
    /// A barrier after which the whole group returns if one of its items had faulted.
    Vote,
}

/// Counts from `start` up to, but not including, `end`. It never overflows. The step is positive, and neither
/// it nor the end changes during the loop.
#[derive(Clone, Debug)]
pub struct Counter {
    pub variable: Arc<Variable>,
    pub start: Expr,
    pub end: Expr,
    pub step: Expr,
    /// Whether it is proved that plainly adding the step cannot overflow either.
    pub has_room: bool,
}

impl Stmt {
    /// The expressions that the statement itself evaluates.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StmtKind::Assign { place, value } => vec![place, value],
            StmtKind::Effect { args, .. } | StmtKind::Call { args, .. } => args.iter().collect(),
            StmtKind::Print { values, .. } => values.iter().collect(),
            StmtKind::If { condition, .. } => vec![condition],
            StmtKind::Loop { counter: Some(Counter { start, end, step, .. }), .. } => vec![start, end, step],
            StmtKind::Check { condition, values, .. } => [condition].into_iter().chain(values).collect(),
            _ => Vec::new(),
        }
    }

    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            StmtKind::Assign { place, value } => vec![place, value],
            StmtKind::Effect { args, .. } | StmtKind::Call { args, .. } => args.iter_mut().collect(),
            StmtKind::Print { values, .. } => values.iter_mut().collect(),
            StmtKind::If { condition, .. } => vec![condition],
            StmtKind::Loop { counter: Some(Counter { start, end, step, .. }), .. } => vec![start, end, step],
            StmtKind::Check { condition, values, .. } => [condition].into_iter().chain(values).collect(),
            _ => Vec::new(),
        }
    }

    /// The variables that the statement itself changes by name, in whole or in part.
    pub fn targets(&self) -> Vec<&Arc<Variable>> {
        match &self.kind {
            StmtKind::Assign { place, .. } => place.root().into_iter().collect(),
            StmtKind::Effect { result, .. } => result.iter().collect(),
            StmtKind::Call { results, .. } => results.iter().collect(),
            StmtKind::Loop { counter: Some(counter), .. } => vec![&counter.variable],
            _ => Vec::new(),
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Vec<Stmt>> {
        let blocks = match &self.kind {
            StmtKind::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            StmtKind::Loop { body, .. } | StmtKind::Block { body, .. } | StmtKind::UnlessFaulted(body) => {
                [Some(body), None]
            }
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Stmt>> {
        let blocks = match &mut self.kind {
            StmtKind::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            StmtKind::Loop { body, .. } | StmtKind::Block { body, .. } | StmtKind::UnlessFaulted(body) => {
                [Some(body), None]
            }
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    /// That of a loop or a block.
    pub fn label(&self) -> Option<Label> {
        match self.kind {
            StmtKind::Loop { label, .. } | StmtKind::Block { label, .. } => Some(label),
            _ => None,
        }
    }

    /// Whether the statement itself makes all the items of a group meet.
    pub fn is_collective(&self) -> bool {
        match &self.kind {
            StmtKind::Barrier | StmtKind::Vote => true,
            StmtKind::Effect { effect, .. } => effect.is_collective(),
            _ => false,
        }
    }

    pub fn asks_about_faults(&self) -> bool {
        matches!(self.kind, StmtKind::Effect { effect: Effect::HasLaunchFaulted, .. })
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.kind, StmtKind::Effect { effect: Effect::Watch(_), .. })
    }

    /// The functions that the statement itself calls.
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        for expr in self.exprs() {
            expr.walk(&mut |expr| callees.extend(if let Op::Call(id) = expr.op { Some(id) } else { None }));
        }
        callees.extend(if let StmtKind::Call { function, .. } = self.kind { Some(function) } else { None });
        callees
    }

    /// Whether this statement, or one inside it, passes the test.
    pub fn any(&self, test: &impl Fn(&Stmt) -> bool) -> bool {
        test(self) || self.blocks().flatten().any(|stmt| stmt.any(test))
    }
}

/// Calls `visit` with each statement of a block, before those inside it.
pub fn walk<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks().for_each(|inner| walk(inner, visit));
    }
}

/// Whether a jump in a block leads out of it, other than to the next turn of the loop `own`.
pub fn jumps_out(block: &[Stmt], own: Option<Label>) -> bool {
    let (mut inner_labels, mut is_found) = (Vec::new(), false);
    walk(block, &mut |stmt| {
        inner_labels.extend(stmt.label());
        is_found |= match stmt.kind {
            StmtKind::Continue(label) if Some(label) == own => false,
            StmtKind::Break(label) | StmtKind::Continue(label) => !inner_labels.contains(&label),
            _ => matches!(stmt.kind, StmtKind::Return),
        }
    });
    is_found
}

/// Calls `visit` with each expression of a block, however deep.
pub fn walk_exprs(block: &[Stmt], visit: &mut impl FnMut(&Expr)) {
    walk(block, &mut |stmt| stmt.exprs().into_iter().for_each(|expr| expr.walk(visit)));
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub line: Line,
    pub params: Vec<Arc<Variable>>,
    pub results: Vec<Arc<Variable>>,
    pub body: Vec<Stmt>,
}

/// One kernel, with all that it calls.
#[derive(Clone, Debug)]
pub struct Program {
    /// Each comes after those that it calls. None has a barrier or local memory: those are inlined.
    pub functions: Vec<Function>,
    pub kernel: Function,
    /// What the launch gives each of the kernel's parameters.
    pub inputs: Vec<Input>,
    /// Constants that are indexed or pointed to, with their values.
    pub tables: Vec<(Arc<Variable>, Expr)>,
    /// For a debugger, the variables that make up each of the user's. They are kept even if nothing reads
    /// them, and those of a struct are named by their paths, as `hit.face` is.
    pub shown: Vec<Vec<Arc<Variable>>>,
    pub variable_count: usize,
    pub site_count: usize,
    pub work_group: Option<[usize; 3]>,
    pub is_fast_math: bool,
    /// Whether the user's code does anything unsafe, and so may rely on facts that no pass knows.
    pub has_unsafe_code: bool,
}

/// Where a parameter of the kernel's function comes from. The index is that of a launch's argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Value(usize),
    Pointer { argument: usize, is_writable: bool },
    Length(usize),
}

impl Input {
    pub fn argument(self) -> usize {
        let (Self::Value(argument) | Self::Pointer { argument, .. } | Self::Length(argument)) = self;
        argument
    }
}

impl Program {
    /// A program of this kernel alone, with no variable, check or input so far.
    pub fn of(kernel: Function) -> Self {
        Self {
            functions: Vec::new(),
            kernel,
            inputs: Vec::new(),
            tables: Vec::new(),
            shown: Vec::new(),
            variable_count: 0,
            site_count: 0,
            work_group: None,
            is_fast_math: false,
            has_unsafe_code: false,
        }
    }

    pub fn all_functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().chain([&self.kernel])
    }

    pub fn all_functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.functions.iter_mut().chain([&mut self.kernel])
    }

    /// For each function, whether it or one that it calls has a statement that passes the test.
    pub fn functions_that(&self, test: impl Fn(&Stmt) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = Vec::new();
        for function in self.all_functions() {
            let counts = |stmt: &Stmt| test(stmt) || stmt.callees().iter().any(|callee| found[*callee]);
            found.push(function.body.iter().any(|stmt| stmt.any(&counts)));
        }
        found
    }

    /// A label that is above all those in use.
    pub fn unused_label(&self) -> Label {
        let mut unused = 0;
        for function in self.all_functions() {
            walk(&function.body, &mut |stmt| unused = unused.max(stmt.label().map_or(0, |label| label + 1)));
        }
        unused
    }

    /// For each variable, whether anything points to it, so that it may change without being named.
    pub fn pointed_to(&self) -> Vec<bool> {
        let mut is_pointed_to = vec![false; self.variable_count];
        for function in self.all_functions() {
            walk_exprs(&function.body, &mut |expr| {
                if let (Op::Address, Some(variable)) = (&expr.op, expr.args.first().and_then(Expr::root)) {
                    is_pointed_to[variable.id] = true;
                }
            });
        }
        is_pointed_to
    }
}
