//! Finds the fields and the `repr` that give a Rust struct the size, alignment and offsets that Clang gave
//! the C one.
//!
//! It cannot fail: a gap becomes padding, and a field that Rust cannot hold or place becomes its bytes.

use super::types::{Types, described, innermost};
use crate::cli::import::c::interface::{CType, Field, Record};

pub struct Plan<'a> {
    pub members: Vec<Member<'a>>,
    pub packed: Option<usize>,
    pub align: Option<usize>,
    /// The fields that have no bytes of their own, each with the reason.
    pub left_out: Vec<(&'a Field, String)>,
}

pub enum Member<'a> {
    Typed(&'a Field),
    /// With the reason.
    Bytes(&'a Field, String),
    Padding(usize),
}

pub fn plan<'a>(record: &'a Record, types: &Types<'_>) -> Plan<'a> {
    let mut plan = Plan { members: Vec::new(), packed: None, align: None, left_out: Vec::new() };
    let (mut end, mut natural_align) = (0usize, 1);
    let is_packed = record.fields.iter().any(|field| types.align(&field.ty) > record.align);
    for field in &record.fields {
        let align = types.align(&field.ty);
        let problem = if types.rust(&field.ty).is_none() {
            Some(format!("Rust has no type for {}", described(&field.ty)))
        } else if field.offset % align.min(record.align) != 0 {
            Some("Rust cannot pack one field more tightly than its struct".to_owned())
        } else {
            (is_packed && has_align_attribute(&field.ty, types))
                .then(|| "Rust cannot pack a struct that has an alignment of its own".to_owned())
        };
        let (member, align) = match problem {
            Some(problem) if field.size == 0 => {
                plan.left_out.push((field, problem));
                continue;
            }
            Some(problem) => (Member::Bytes(field, problem), 1),
            None => (Member::Typed(field), align),
        };
        if field.offset > end.next_multiple_of(align.min(record.align)) {
            plan.members.push(Member::Padding(field.offset - end));
        }
        plan.members.push(member);
        (end, natural_align) = (end.max(field.offset + field.size), natural_align.max(align));
    }
    if end.next_multiple_of(record.align) < record.size {
        plan.members.push(Member::Padding(if record.is_union { record.size } else { record.size - end }));
    }
    plan.packed = (natural_align > record.align).then_some(record.align);
    plan.align = (natural_align < record.align).then_some(record.align);
    plan
}

/// Whether the type is, or holds, a struct with `repr(align)`.
fn has_align_attribute(ty: &CType, types: &Types<'_>) -> bool {
    let CType::Record(key) = innermost(ty) else { return false };
    let plan = plan(&types.interface.records[key], types);
    let holds_one =
        |member: &Member<'_>| matches!(member, Member::Typed(field) if has_align_attribute(&field.ty, types));
    plan.align.is_some() || plan.members.iter().any(holds_one)
}
