//! OpenCL's rule for placing a struct's fields.
//!
//! It is `const`, so that the compile-time proof and run-time structs share it.

/// Places fields one after another.
pub struct Placement {
    end: usize,
    align: usize,
    pub packed: Option<usize>,
    pub is_union: bool,
}

impl Placement {
    pub const fn new(is_union: bool, packed: Option<usize>, align: Option<usize>) -> Self {
        Self { end: 0, align: if let Some(align) = align { align } else { 1 }, packed, is_union }
    }

    /// Adds a field and returns its offset.
    pub const fn place(&mut self, size: usize, align: usize) -> usize {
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

    pub const fn size(&self) -> usize {
        self.end.next_multiple_of(self.align)
    }

    pub const fn align(&self) -> usize {
        self.align
    }
}
