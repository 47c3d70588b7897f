//! The user's C functions that Rust kernels call.
//!
//! A prototype follows their code, so the device's compiler refuses a declaration in Rust that differs from it.

use super::code::list;
use super::forms::Translated;
use super::types::qualifier;
use super::unit::Unit;
use crate::ir::{Line, Memory, Type};
use crate::source::Fragment;
use crate::source::describe::fragment::ExternBlock;
use crate::translate::definition::{CParam, ExternFunction};

/// The code of the `extern` blocks that the kernels call into, each piece once, but for what the program has already.
pub(in crate::source::emit) fn fragments(kernels: &[Translated], known: &[Fragment]) -> Vec<Fragment> {
    let mut fragments: Vec<Fragment> = Vec::new();
    for (function, _) in kernels.iter().flat_map(|kernel| &kernel.externs) {
        let block = function.code.0.downcast_ref::<ExternBlock>();
        for fragment in block.into_iter().flat_map(|block| block.0()) {
            if !known.iter().chain(&fragments).any(|other| other.is_same_as(&fragment)) {
                fragments.push(fragment);
            }
        }
    }
    fragments
}

impl Unit<'_> {
    /// `passed` has the arguments' types, which alone show the address spaces.
    pub fn declare_extern(&mut self, function: &ExternFunction, passed: &[Type]) {
        let params = list(function.params.iter().zip(passed).map(|(param, ty)| match (param, ty) {
            (CParam::Pointer(_, false), Type::Pointer(memory, target)) if *memory != Memory::Constant => {
                self.declaration(target, &format!("{}const ", qualifier(*memory)), "*")
            }
            _ => self.type_name(ty),
        }));
        let name = function.header.name;
        let head = format!("{name}({})", if params.is_empty() { "void" } else { &params });
        let head =
            function.result.as_ref().map_or(format!("void {head}"), |ty| self.declaration(ty, "", &head));
        self.names.reserve(name);
        if self.known.insert(head.clone(), name.to_owned()).is_none() {
            let line = Line { file: function.header.file, number: function.header.line };
            self.items.push(vec![(line, format!("{head};"))]);
        }
    }
}
