//! A struct or union inside a [`Layout`]. The two types hold each other, as C's types do.

use std::any::{Any, TypeId};

use super::layout::Layout;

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
    /// The C name without the generic arguments.
    pub bare_name: &'static str,
    pub type_arguments: Vec<Layout>,
    pub is_extern: bool,
    /// For a component, the function that gives its code. It is `Any` because `source` comes after this module.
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
