//! Declarations and assignments. C cannot assign an array, so that is done element by element.

use std::fmt::Display;
use std::sync::Arc;

use super::code::Code;
use super::expressions::is_zero;
use super::scopes::assigns;
use super::writer::Writer;
use crate::ir::{Expr, Memory, Op, Stmt, StmtKind, Type, Variable};

/// An array can live in registers only if the loops over it are unrolled.
const LONGEST_UNROLLED: usize = 64;

/// Where there are matrix units, an item's part of a tile may fill nearly all its 255 registers.
const LONGEST_TILE: usize = 255;

impl Writer<'_, '_> {
    /// Declares the variables whose first use is in this statement, but for one that it can declare itself.
    pub fn declare_before(&mut self, stmt: &Stmt) {
        for variable in self.scopes.take_before(stmt) {
            if self.declare_compound(&variable) {
                continue;
            }
            let is_assigned = assigns(stmt, &variable);
            if is_assigned && can_declare(stmt, &variable) {
                self.undeclared = Some(variable.id);
            } else {
                self.put_declaration(&variable, !is_assigned);
            }
        }
    }

    /// A variable is zeroed unless it is sure to be assigned, since a fault may skip the statement that does
    /// it.
    pub fn put_declaration(&mut self, variable: &Arc<Variable>, zeroes: bool) {
        if zeroes && !is_long_array(&variable.ty) {
            let zero = self.unit.zero_initialiser(&variable.ty);
            return self.put_initialised(variable, zero);
        }
        let declared = self.declare_storage(variable);
        self.put(format!("{declared};"));
        if zeroes {
            // The statement that follows may be waiting to declare a variable of its own.
            let undeclared = self.undeclared.take();
            self.assign(&Expr::variable(variable), &Expr::zero(&variable.ty));
            self.undeclared = undeclared;
        }
    }

    fn put_initialised(&mut self, variable: &Variable, value: impl Display) {
        let declared = self.declare_storage(variable);
        self.put(match self.lies_in_struct(variable) {
            true => format!("{declared} = {{{value}}};"),
            false => format!("{declared} = {value};"),
        });
    }

    /// Some optimisers mix up arrays, but leave structs alone. For a debugger nothing is optimised.
    fn lies_in_struct(&self, variable: &Variable) -> bool {
        variable.memory == Memory::Private
            && variable.ty.is_array()
            && self.unit.device.compiler_quirks().mixes_up_private_arrays
            && !self.facts.is_for_debugger
    }

    /// As [`declare`](Self::declare), for a variable that is no parameter.
    fn declare_storage(&mut self, variable: &Variable) -> String {
        if !self.lies_in_struct(variable) {
            return format!("{}{}", self.visibility(variable), self.declare(variable));
        }
        let name = self.name(variable);
        self.variables.insert(variable.id, Code::atom(format!("{name}.clrs_items")));
        format!("struct {{ {}; }} {name}", self.unit.declaration(&variable.ty, "", "clrs_items"))
    }

    /// Writes a statement that evaluates a call, and keeps its result if anything reads that.
    pub fn put_call(&mut self, call: Code, result: Option<&Arc<Variable>>) {
        let is_new = self.undeclared.take().is_some();
        let target = match result {
            Some(result) if is_new && self.scopes.mentions(result) == 1 => String::new(),
            Some(result) if is_new => format!("{} = ", self.declare_storage(result)),
            Some(result) if self.copies_by_fields(&result.ty) => {
                return self.assign_fields_of_call(result, call);
            }
            Some(result) => format!("{} = ", self.expr(&Expr::variable(result))),
            None => String::new(),
        };
        self.put(format!("{target}{call};"));
    }

    pub fn assign(&mut self, place: &Expr, value: &Expr) {
        if let Some(variable) = self.undeclared.take().and(place.as_variable()) {
            if self.is_too_large_to_spell_out(value) {
                self.put_declaration(variable, false);
                return self.assign_fields(place, value);
            }
            if !variable.is_mutable && self.scopes.mentions(variable) > 1 {
                self.note_largest(variable, value);
            }
            let value = self.initialiser(value);
            return self.put_initialised(variable, value);
        }
        if let Type::Array(_, len) = place.ty {
            return self.assign_array(place, value, len);
        }
        if self.copies_by_fields(&place.ty) {
            return self.assign_fields(place, value);
        }
        let target = self.target(place).to_string();
        let statement = match self.compound_operator(value) {
            Some(operator) if is_same_place(place, &value.args[0]) => {
                format!("{target} {operator}= {};", self.loose(&value.args[1]))
            }
            _ => format!("{target} = {};", self.loose(value)),
        };
        self.put(statement);
    }

    /// Assigning to `v.x` may store the whole vector, and so undo what another item writes to `v.y`.
    fn target(&mut self, place: &Expr) -> Code {
        let is_lane = matches!(place.op, Op::Index) && matches!(place.args[0].ty, Type::Vector(..));
        if is_lane && place.memory() != Some(Memory::Private) {
            return self.lanes(&place.args[0]).followed_by(format_args!("[{}]", self.loose(&place.args[1])));
        }
        self.expr(place)
    }

    fn assign_array(&mut self, place: &Expr, value: &Expr, len: usize) {
        let place = self.with_fixed_indices(place);
        match (&value.op, &value.args[..]) {
            _ if len == 0 => {}
            (Op::Select, [condition, if_true, if_false]) => {
                let condition = self.expr(condition);
                self.braced(&format!("if ({condition})"), |this| this.assign(&place, if_true));
                self.braced("else", |this| this.assign(&place, if_false));
            }
            (Op::Compose, parts) if !is_zero(value) => {
                for (index, part) in parts.iter().enumerate() {
                    self.assign(&place.clone().index(Expr::size(index)), part);
                }
            }
            _ => {
                let value =
                    if is_zero(value) { Expr::zero(&value.ty) } else { self.with_fixed_indices(value) };
                let bounds = [Expr::size(0), Expr::size(len), Expr::size(1)];
                let longest = self.unit.device.matrix_units().map_or(LONGEST_UNROLLED, |_| LONGEST_TILE);
                self.count(bounds, len <= longest, |this, index| {
                    this.assign(&place.index(index.clone()), &value.index(index));
                });
            }
        }
    }

    /// The same place, with the indices on the way to it copied, since writing its elements might change
    /// them.
    pub fn with_fixed_indices(&mut self, place: &Expr) -> Expr {
        let args = match (&place.op, &place.args[..]) {
            _ if place.is_stable_place() => return place.clone(),
            (Op::Index, [pointer, index]) if place.is_load() => vec![self.fixed(pointer), self.fixed(index)],
            (Op::Index, [array, index]) => vec![self.with_fixed_indices(array), self.fixed(index)],
            (Op::Field(_), [base]) => vec![self.with_fixed_indices(base)],
            _ if place.ty.is_array() => return place.clone(),
            _ => return self.fixed(place),
        };
        Expr::new(place.op.clone(), args, place.ty.clone())
    }

    fn fixed(&mut self, value: &Expr) -> Expr {
        if value.is_stable() { value.clone() } else { self.copied("at", value) }
    }

    /// A new variable that holds the value.
    pub fn copied(&mut self, job: &'static str, value: &Expr) -> Expr {
        let copy = self.new_variable(job, value.ty.clone(), Memory::Private);
        self.undeclared = Some(copy.id);
        self.assign(&Expr::variable(&copy), value);
        Expr::variable(&copy)
    }
}

/// Such an array is zeroed by a loop. Mesa makes a store for each element of an initialiser, and takes
/// minutes.
pub(super) fn is_long_array(ty: &Type) -> bool {
    const LARGEST_INITIALISED: u64 = 1024;
    ty.is_array() && ty.size() > LARGEST_INITIALISED
}

/// Whether the statement, which assigns the variable, can be written as its declaration.
fn can_declare(stmt: &Stmt, variable: &Variable) -> bool {
    match &stmt.kind {
        StmtKind::Assign { value, .. } => {
            let mut reads_itself = false;
            value.walk(&mut |part| {
                reads_itself |= part.as_variable().is_some_and(|read| read.id == variable.id)
            });
            let has_initialiser = if is_zero(value) {
                !is_long_array(&variable.ty)
            } else {
                !variable.ty.is_array() || matches!(value.op, Op::Compose)
            };
            has_initialiser && !reads_itself
        }
        StmtKind::Call { results, .. } => results.len() == 1 && !variable.ty.is_array(),
        StmtKind::Effect { .. } => true,
        _ => false,
    }
}

fn is_same_place(a: &Expr, b: &Expr) -> bool {
    let is_same_step = match (&a.op, &b.op) {
        (Op::Variable(a), Op::Variable(b)) => a.id == b.id,
        (Op::Field(a), Op::Field(b)) => a == b,
        (Op::Number(a, _), Op::Number(b, _)) => a == b,
        (Op::Index, Op::Index) => true,
        _ => false,
    };
    a.id() == b.id() || is_same_step && a.args.iter().zip(&b.args).all(|(a, b)| is_same_place(a, b))
}
