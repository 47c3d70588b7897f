//! Structs that are put together at run time.

use std::sync::Arc;

use cl_compiler::types::names;

use super::Layout;
use super::layout::Shape;
use super::placement::Placement;
use super::structure::{Field, Structure};
use crate::error::{Error, Result};

impl Layout {
    /// Starts a struct with this C name.
    pub fn structure(name: impl Into<String>) -> StructBuilder {
        StructBuilder { name: name.into(), fields: Vec::new() }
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
    /// Adds a field after the others.
    pub fn field(mut self, name: impl Into<String>, layout: Layout) -> Self {
        self.fields.push((name.into(), layout));
        self
    }

    /// Places the fields by OpenCL's rules.
    ///
    /// ```
    /// use cl_runtime::Layout;
    ///
    /// let sample =
    ///     Layout::structure("Sample").field("flag", Layout::of::<u8>()).field("value", Layout::of::<f32>());
    /// assert_eq!(sample.finish()?.size(), 8); // three bytes of padding follow `flag`
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Declaration`] for a name that is repeated or that C cannot take. [`Error::Limit`] for a
    /// struct of 2 GiB or more.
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
            fields.push(Field {
                name,
                member: None,
                offset: placement.place(layout.size(), layout.align()),
                layout: layout.0,
                is_checked: true,
            });
        }
        Ok(Layout::new(Shape::Struct(Arc::new(Structure::new(self.name, &placement, fields, None)))))
    }
}
