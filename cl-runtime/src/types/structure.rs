//! Structs and unions, and OpenCL's rule for placing their fields.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::layout::Shape;
use super::{Layout, names};
use crate::error::{Error, Result};

/// Places fields one after another. The compile-time proof and run-time structs share it.
pub(super) struct Placement {
    end: usize,
    align: usize,
    packed: Option<usize>,
    is_union: bool,
}

impl Placement {
    pub(super) const fn new(is_union: bool, packed: Option<usize>, align: Option<usize>) -> Self {
        Self { end: 0, align: if let Some(align) = align { align } else { 1 }, packed, is_union }
    }

    /// Adds a field and returns its offset.
    pub(super) const fn place(&mut self, size: usize, align: usize) -> usize {
        let align = match self.packed {
            Some(packed) if packed < align => packed,
            _ => align,
        };
        let offset = if self.is_union { 0 } else { self.end.next_multiple_of(align) };
        if offset + size > self.end {
            self.end = offset + size;
        }
        if align > self.align {
            self.align = align;
        }
        offset
    }

    pub(super) const fn size(&self) -> usize {
        self.end.next_multiple_of(self.align)
    }

    pub(super) const fn align(&self) -> usize {
        self.align
    }
}

#[derive(Debug)]
pub(crate) struct Structure {
    /// The C name, mangled if the struct is generic.
    pub name: String,
    pub is_union: bool,
    pub packed: Option<usize>,
    pub size: usize,
    pub align: usize,
    pub fields: Vec<Field>,
    pub rust: Option<RustStruct>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    pub offset: usize,
    pub layout: Layout,
}

/// What only a derived struct has.
#[derive(Debug)]
pub(crate) struct RustStruct {
    pub id: TypeId,
    pub path: &'static str,
    pub bare_name: &'static str,
    pub type_arguments: Vec<Layout>,
    pub is_extern: bool,
    /// A component's source of code. Its type belongs to a later module.
    pub component: Option<&'static (dyn Any + Send + Sync)>,
}

impl Structure {
    pub(crate) fn is_extern(&self) -> bool {
        self.rust.as_ref().is_some_and(|rust| rust.is_extern)
    }

    pub(crate) fn keyword(&self) -> &'static str {
        if self.is_union { "union" } else { "struct" }
    }
}

impl PartialEq for Structure {
    fn eq(&self, other: &Self) -> bool {
        match (&self.rust, &other.rust) {
            (Some(a), Some(b)) => a.id == b.id,
            (None, None) => self.name == other.name && self.fields == other.fields,
            _ => false,
        }
    }
}

/// A struct that is put together at run time. See [`Layout::structure`].
#[derive(Clone, Debug)]
#[must_use]
pub struct StructBuilder {
    name: String,
    fields: Vec<(String, Layout)>,
}

impl StructBuilder {
    pub(super) fn new(name: String) -> Self {
        Self { name, fields: Vec::new() }
    }

    /// Adds a field after the others.
    pub fn field(mut self, name: impl Into<String>, layout: Layout) -> Self {
        self.fields.push((name.into(), layout));
        self
    }

    /// Places the fields by OpenCL's rules. Fails for a name that is repeated or that C cannot take.
    pub fn finish(self) -> Result<Layout> {
        const LARGEST: u64 = i32::MAX as u64;
        names::check("struct", &self.name)?;
        let mut placement = Placement::new(false, None, None);
        let mut fields: Vec<Field> = Vec::new();
        for (name, layout) in self.fields {
            names::check("field", &name)?;
            if fields.iter().any(|field| field.name == name) {
                let problem = format!("it has two fields named `{name}`");
                return Err(Error::declaration(format_args!("struct `{}`", self.name), problem));
            }
            let size = placement.size().saturating_add(layout.size()) as u64;
            Error::check_limit(size, ("the largest struct", LARGEST), || {
                format!("struct `{}`, in bytes,", self.name)
            })?;
            fields.push(Field { name, offset: placement.place(layout.size(), layout.align()), layout });
        }
        Ok(Layout(Shape::Struct(Arc::new(Structure {
            name: self.name,
            is_union: false,
            packed: None,
            size: placement.size(),
            align: placement.align(),
            fields,
            rust: None,
        }))))
    }
}
