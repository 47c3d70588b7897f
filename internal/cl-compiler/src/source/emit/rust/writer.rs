//! The state of writing one function, and the few steps that all the rest is built from.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::code::Code;
use super::hints::Sizes;
use super::scopes::Scopes;
use super::types::qualifier;
use super::unit::{Lines, Unit};
use crate::ir::{Function, Label, Line, Memory, Program, Type, Variable};
use crate::source::emit::shadow_format::Shadow;
use crate::source::entry::Grouping;

/// What is known about one form of a kernel while its functions are written.
pub(super) struct Facts<'a> {
    pub program: &'a Program,
    /// Whether two of its slices may be the same memory.
    pub may_alias: bool,
    pub is_pointed_to: Vec<bool>,
    /// By function.
    pub can_fault: Vec<bool>,
    pub takes_log: Vec<bool>,
    pub takes_watcher: Vec<bool>,
    pub grid_ends_taken: Vec<usize>,
    /// Present in a watched form.
    pub shadow: Option<&'a Shadow>,
    /// Whether it has so few marks that a copy of the code for each is quick to compile.
    pub inlines_marks: bool,
    pub is_for_debugger: bool,
    pub grouping: Grouping,
    pub sizes: Sizes,
    /// Those of the functions that are written so far. One that nothing calls has none.
    pub function_names: Vec<String>,
}

/// A place that a `goto` may lead to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    After(Label),
    NextTurn(Label),
    /// The end of the kernel, or of its region with this number.
    Report(usize),
}

pub(super) struct Writer<'a, 'b> {
    pub unit: &'a mut Unit<'b>,
    pub facts: &'a Facts<'a>,
    pub function: &'a Function,
    pub scopes: Scopes,
    pub lines: Lines,
    /// The user's line that the next lines stand for.
    pub line: Line,
    depth: usize,
    /// How each variable that is declared so far is written.
    pub variables: FxHashMap<usize, Code>,
    next_variable: usize,
    /// The variable that the statement being written is to declare where it assigns it.
    pub undeclared: Option<usize>,
    /// The largest value of some integer variables that never change.
    pub largest: FxHashMap<usize, i128>,
    /// The loops around the statement being written, outermost first.
    pub loops: Vec<Label>,
    /// The function's loops whose bounds are loaded, if any loop has asked.
    pub loaded_loops: OnceCell<Vec<Label>>,
    labels: FxHashMap<Destination, String>,
    /// In a kernel, where a failed check jumps to. A function returns instead.
    pub on_fault: Option<Destination>,
    /// How many regions that a faulted item skips have been started.
    pub region_count: usize,
    /// Whether `return` is given the result's value where it is assigned, so that the result needs no
    /// variable.
    pub returns_directly: bool,
}

impl<'a, 'b> Writer<'a, 'b> {
    pub fn new(unit: &'a mut Unit<'b>, facts: &'a Facts<'a>, function: &'a Function) -> Self {
        Self {
            unit,
            facts,
            function,
            scopes: Scopes::of(function, &facts.is_pointed_to),
            lines: Vec::new(),
            line: function.line,
            depth: 0,
            variables: FxHashMap::default(),
            next_variable: facts.program.variable_count,
            undeclared: None,
            largest: FxHashMap::default(),
            loops: Vec::new(),
            loaded_loops: OnceCell::new(),
            labels: FxHashMap::default(),
            on_fault: None,
            region_count: 0,
            returns_directly: false,
        }
    }

    pub fn put(&mut self, text: impl AsRef<str>) {
        self.put_at(self.lines.len(), text);
    }

    pub fn put_at(&mut self, index: usize, text: impl AsRef<str>) {
        self.lines.insert(index, (self.line, "    ".repeat(self.depth) + text.as_ref()));
    }

    /// Writes the inside of a pair of braces.
    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        let (scope, line) = (self.unit.names.open_scope(), self.line);
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.unit.names.close_scope(scope);
        self.line = line;
    }

    /// Writes `head { .. }`.
    pub fn braced(&mut self, head: &str, write: impl FnOnce(&mut Self)) {
        self.put(format!("{head} {{").trim_start());
        self.indented(write);
        self.put("}");
    }

    /// Gives the variable its name, for the current scope.
    pub fn name(&mut self, variable: &Variable) -> String {
        let name = self.unit.names.variable(variable.name.get().map_or(variable.job, String::as_str));
        self.variables.insert(variable.id, Code::atom(&name));
        name
    }

    /// Names the variable, and gives its declaration without a value or a semicolon.
    pub fn declare(&mut self, variable: &Variable) -> String {
        let name = self.name(variable);
        self.unit.declaration(&variable.ty, qualifier(variable.memory), &name)
    }

    /// A variable that the IR does not have.
    pub fn new_variable(&mut self, job: &'static str, ty: Type, memory: Memory) -> Arc<Variable> {
        self.next_variable += 1;
        let id = self.next_variable - 1;
        Arc::new(Variable { id, name: OnceLock::new(), job, ty, memory, is_mutable: false })
    }

    pub fn goto(&mut self, destination: Destination) -> String {
        let word = match destination {
            Destination::After(_) => "done",
            Destination::NextTurn(_) => "next",
            Destination::Report(_) => "faulted",
        };
        let number = self.labels.len() + 1;
        format!("goto {};", self.labels.entry(destination).or_insert_with(|| format!("clrs_{word}_{number}")))
    }

    pub fn is_jumped_to(&self, destination: Destination) -> bool {
        self.labels.contains_key(&destination)
    }

    /// Writes the destination's label, if anything jumps to it.
    pub fn put_label(&mut self, destination: Destination) {
        if let Some(label) = self.labels.get(&destination) {
            self.put(format!("{label}:;"));
        }
    }
}
