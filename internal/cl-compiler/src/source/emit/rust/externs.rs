//! The user's C functions that Rust kernels call.
//!
//! A prototype follows their code, so the device's compiler refuses a declaration in Rust that differs from
//! it.

use super::code::list;
use super::types::qualifier;
use super::unit::Unit;
use crate::ir::{Line, Memory, Type};
use crate::source::Fragment;
use crate::source::pipeline::Translated;
use crate::translate::definition::{CParam, ExternFunction};

/// An `extern` block that the kernels call into.
pub(in crate::source::emit) struct CalledBlock {
    /// Its code, but for what the program or an earlier block has already.
    pub code: Vec<Fragment>,
    /// The functions that the kernels call, and that this code may define.
    pub functions: Vec<&'static str>,
}

/// `known` is the program's own code.
pub(in crate::source::emit) fn called_blocks(kernels: &[Translated], known: &[Fragment]) -> Vec<CalledBlock> {
    let mut blocks: Vec<CalledBlock> = Vec::new();
    for (function, _) in kernels.iter().flat_map(|kernel| &kernel.externs) {
        let mut code = Vec::new();
        for fragment in function.code.0() {
            let has_it = |code: &[Fragment]| code.iter().any(|other| other.is_same_as(&fragment));
            match blocks.iter_mut().find(|earlier| has_it(&earlier.code)) {
                Some(earlier) => earlier.functions.push(function.header.name),
                None if has_it(known) || has_it(&code) => {}
                None => code.push(fragment),
            }
        }
        if !code.is_empty() {
            blocks.push(CalledBlock { code, functions: vec![function.header.name] });
        }
    }
    blocks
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
