//! The translator's state, and the few steps that everything else is built from.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::backtrace::{BodyId, Routes};
use super::definition::{ExternFunction, Fact, Header};
use super::iterators::Effects;
use super::message::Site;
use super::shape::{Origin, Shape, Value};
use super::syntax::{self, LabelIndex, NodeId, Slot};
use crate::ir::{self, Expr, FunctionId, Label, Line, Stmt, StmtKind, Variable};

/// What translation depends on in a device.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Whether the hardware's sub-groups can be used, and their width if that is always the same.
    pub has_sub_groups: bool,
    pub sub_group_width: Option<usize>,
    /// The most items in a group, if the kernel does not fix its size.
    pub largest_group: usize,
}

/// Why the code after this point is not translated.
pub(super) enum Stop {
    /// Control never comes here: it has jumped or faulted.
    Diverged,
    Error(Line, String),
}

pub(super) type Flow<T> = Result<T, Stop>;

/// A definition whose tree has been read.
pub(super) struct Function {
    pub id: TypeId,
    pub header: Header,
    pub tree: syntax::Function,
    pub facts: Vec<Fact>,
}

/// The function or closure whose body is being translated.
pub(super) struct Frame {
    pub function: Rc<Function>,
    /// What each variable stands for. One that is declared without a value has `None` until it gets one.
    pub bindings: Vec<Option<Value>>,
    /// The loops and blocks that a jump can name. The first is the function itself.
    pub exits: Vec<Exit>,
    /// A hash of the chain of calls that led here.
    pub path: u64,
    pub called_at: Line,
    pub is_closure: bool,
}

impl Frame {
    /// Whether it is not inlined.
    pub fn is_own_function(&self) -> bool {
        self.exits.first().is_some_and(|exit| exit.label.is_none())
    }
}

pub(super) struct Exit {
    pub name: Option<LabelIndex>,
    /// `None` for a function of its own, which is left by returning.
    pub label: Option<Label>,
    /// Where the value goes. It is made by the first jump.
    pub cell: Option<Value>,
}

/// A function as it was translated for arguments of these shapes and these fixed values.
pub(super) struct Instance {
    pub shapes: Vec<Shape>,
    pub fixed: Vec<Option<ir::Number>>,
    /// `None` if it is to be inlined.
    pub outlined: Option<Outlined>,
}

#[derive(Clone)]
pub(super) struct Outlined {
    pub id: FunctionId,
    pub body: BodyId,
    /// `None` if it never returns.
    pub result: Option<Shape>,
}

pub(super) struct Translator {
    pub target: Target,
    pub work_group: Option<[usize; 3]>,
    pub line: Line,
    pub frames: Vec<Frame>,
    /// The statements of the innermost block so far.
    pub block: Vec<Stmt>,
    pub definitions: HashMap<TypeId, Rc<Function>>,
    pub instances: HashMap<TypeId, Vec<Instance>>,
    pub functions: Vec<ir::Function>,
    /// For each function, whether a call of it can be an expression.
    pub is_pure: Vec<bool>,
    pub function_effects: Vec<Effects>,
    pub tables: Vec<(Arc<Variable>, Expr)>,
    pub sites: Vec<Site>,
    pub routes: Routes,
    /// The function of its own that the statements go into.
    pub body: BodyId,
    pub externs: Vec<(ExternFunction, Vec<ir::Type>)>,
    pub variable_count: usize,
    pub label_count: usize,
    pub loop_depth: usize,
    /// The variables that only carry a value out of an `if`.
    pub join_cells: HashSet<usize>,
    /// Whether a group operation has assumed that a group has at most `target.largest_group` items.
    pub limits_group: bool,
    /// The local arrays of the group operations so far, which later ones may use again.
    pub scratch_arrays: Vec<Arc<Variable>>,
    /// What this pass and the earlier ones have found open variants to hold.
    pub learned: HashMap<Origin, Vec<Shape>>,
    pub has_learned: bool,
}

impl Translator {
    pub fn new(target: Target, work_group: Option<[usize; 3]>, line: Line) -> Self {
        let mut routes = Routes::default();
        Self {
            target,
            work_group,
            line,
            frames: Vec::new(),
            block: Vec::new(),
            definitions: HashMap::new(),
            instances: HashMap::new(),
            functions: Vec::new(),
            is_pure: Vec::new(),
            function_effects: Vec::new(),
            tables: Vec::new(),
            sites: Vec::new(),
            body: routes.new_body(),
            routes,
            externs: Vec::new(),
            variable_count: 0,
            label_count: 0,
            loop_depth: 0,
            join_cells: HashSet::new(),
            limits_group: false,
            scratch_arrays: Vec::new(),
            learned: HashMap::new(),
            has_learned: false,
        }
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code is translated only inside a function")
    }

    pub fn refuse<T>(&self, problem: impl Display) -> Flow<T> {
        Err(Stop::Error(self.line, problem.to_string()))
    }

    /// For what rustc accepts but the translator has no rule for.
    pub fn unsupported<T>(&self, what: impl Display) -> Flow<T> {
        self.refuse(format_args!("{what} is not available in device code"))
    }

    /// Reads the fact in a slot of the current function.
    pub fn fact<T>(&mut self, slot: Slot, read: impl FnOnce(&Fact) -> Option<T>) -> Flow<T> {
        let function = self.frame().function.clone();
        match function.facts.get(slot) {
            Some(Fact::Refused(problem)) => self.refuse(problem),
            fact => fact.and_then(read).map_or_else(|| self.unsupported("this expression"), Ok),
        }
    }

    /// Tells what is made at this node from what is made anywhere else, the same way in each pass.
    pub fn origin(&self, node: NodeId, more: impl Hash) -> Origin {
        FxBuildHasher.hash_one((self.frames.last().map(|frame| frame.path), node, more))
    }

    pub fn emit(&mut self, kind: StmtKind) {
        self.block.push(Stmt { kind, line: self.line });
    }

    pub fn label(&mut self) -> Label {
        self.label_count += 1;
        self.label_count
    }

    /// Translates into a block of its own. The value is `None` if control does not come out of its end.
    pub fn nested<T>(
        &mut self,
        translate: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(Vec<Stmt>, Option<T>)> {
        self.appended(Vec::new(), translate)
    }

    /// Like `nested`, at the end of an existing block.
    pub fn appended<T>(
        &mut self,
        block: Vec<Stmt>,
        translate: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(Vec<Stmt>, Option<T>)> {
        let (outer, line) = (std::mem::replace(&mut self.block, block), self.line);
        let outcome = translate(self);
        let inner = std::mem::replace(&mut self.block, outer);
        self.line = line;
        match outcome {
            Ok(value) => Ok((inner, Some(value))),
            Err(Stop::Diverged) => Ok((inner, None)),
            Err(error) => Err(error),
        }
    }

    /// The single C value of a number, a vector or a shared struct.
    pub fn leaf(&self, value: &Value) -> Flow<Expr> {
        match (value.as_leaf(), value.shape.record_kind()) {
            (Some(leaf), _) => Ok(leaf.clone()),
            (_, Some(super::shape::RecordKind::Unusable(reason))) => self.refuse(reason),
            _ => self.unsupported("this use of a value that is no number"),
        }
    }
}
