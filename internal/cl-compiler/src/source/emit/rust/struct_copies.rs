//! Copies of structs, field by field, for a driver that gets whole copies wrong.
//!
//! Mesa does not see that a whole copy reads its source. So it drops a store to a field there if another
//! follows, as it does wherever a loop is unrolled. A literal or a call that starts a variable is built in
//! place, and is no copy.
//!
//! A union has no fields to go by, and a large struct too many for one expression. Those are copied a byte at
//! a time.

use std::sync::Arc;

use super::code::Code;
use super::types::qualifier;
use super::unit::static_function;
use super::writer::Writer;
use crate::ir::{Expr, Memory, Op, Type, Variable};

/// Mesa takes minutes over a much longer literal.
const LARGEST_LITERAL: u64 = 1024;

impl Writer<'_, '_> {
    pub fn copies_by_fields(&self, ty: &Type) -> bool {
        matches!(ty, Type::Struct(_))
            && !ty.is_union()
            && self.unit.device.compiler_quirks().overlooks_reads_of_whole_structs
    }

    /// Whether the value is a stored struct that only statements can copy.
    pub fn is_too_large_to_spell_out(&self, value: &Expr) -> bool {
        self.copies_by_fields(&value.ty) && value.memory().is_some() && value.ty.size() > LARGEST_LITERAL
    }

    /// The same value, as a literal if it is a stored struct.
    pub fn spelt_out(&self, value: &Expr) -> Expr {
        let is_stored = matches!(value.op, Op::Variable(_) | Op::Field(_) | Op::Index);
        if !is_stored || !self.copies_by_fields(&value.ty) || value.ty.size() > LARGEST_LITERAL {
            return value.clone();
        }
        Expr::new(Op::Compose, fields(value), value.ty.clone())
    }

    /// A call that copies the value, if it is a stored struct or union that `spelt_out` leaves as it is.
    pub fn copied_by_bytes(&mut self, value: &Expr) -> Option<Code> {
        let is_at_risk = self.unit.device.compiler_quirks().overlooks_reads_of_whole_structs;
        let memory = value.memory().filter(|_| is_at_risk && matches!(value.ty, Type::Struct(_)))?;
        let (ty, space) = (self.unit.type_name(&value.ty), qualifier(memory));
        let concealing = self.unit.concealing(&Type::U32);
        let job = format!("copy_of_{}{}", ty.replace(' ', "_"), space.trim_end());
        let copy = self.unit.helper(&job, |_, name| {
            // A loop whose length the optimiser knew would become a whole copy again.
            let body = [
                format!("{ty} copy;"),
                format!("for (uint i = 0; i < {concealing}(sizeof copy); i++)"),
                format!("    ((volatile uchar*)&copy)[i] = (({space}const uchar*)from)[i];"),
                "return copy;".to_owned(),
            ];
            static_function(&format!("{ty} {name}({space}const void* from)"), &body)
        });
        Some(Code::call(&copy, [self.expr(value).prefixed("&")]))
    }

    pub fn assign_fields(&mut self, place: &Expr, value: &Expr) {
        let place = self.with_fixed_indices(place);
        let value = if value.memory().is_some() {
            self.with_fixed_indices(value)
        } else {
            self.copied("copy", value)
        };
        for (to, from) in fields(&place).iter().zip(fields(&value)) {
            self.assign(to, &from);
        }
    }

    /// Gives a call's result to a variable that exists already.
    pub fn assign_fields_of_call(&mut self, result: &Arc<Variable>, call: Code) {
        let returned = self.new_variable("returned", result.ty.clone(), Memory::Private);
        let declared = self.declare(&returned);
        self.put(format!("{declared} = {call};"));
        self.assign_fields(&Expr::variable(result), &Expr::variable(&returned));
    }
}

fn fields(value: &Expr) -> Vec<Expr> {
    (0..value.ty.fields().len()).map(|index| value.clone().field(index)).collect()
}
