//! The last parameter of a generated kernel, which its declaration does not show.
//!
//! A view may start at any element and a sub-buffer may not, so a generated kernel is given whole buffers, with an
//! offset in bytes and a length in elements for each slice and local array. These travel in one struct of
//! `ulong`s, because each further parameter adds a tenth or more to a launch on PoCL.
//!
//! Only this file knows the order of those words: it writes the C that reads them, and fills them in for a launch.

use crate::source::describe::kernel::{Kernel, Param, ParamKind};

/// The offset, then the length.
const WORDS_PER_SPAN: usize = 2;

/// Whether the parameter has an offset and a length among the hidden words.
pub(super) fn has_span(param: &Param) -> bool {
    matches!(param.kind, ParamKind::Slice(..) | ParamKind::Local(_))
}

fn word_count(kernel: &Kernel) -> usize {
    let spans = kernel.params.iter().filter(|param| has_span(param)).count();
    if kernel.is_generated() { WORDS_PER_SPAN * spans } else { 0 }
}

/// How many bytes the parameter takes; 0 if the kernel has none.
pub(super) fn size(kernel: &Kernel) -> u64 {
    (word_count(kernel) * size_of::<u64>()) as u64
}

/// The parameter in C.
pub(super) struct Declaration {
    pub typedef: String,
    pub parameter: String,
}

pub(super) fn declaration(kernel: &Kernel) -> Option<Declaration> {
    let (words, name) = (word_count(kernel), format!("clrt_{}_span_list", kernel.name));
    (words > 0).then(|| Declaration {
        typedef: format!("typedef struct {{ ulong clrt_words[{words}]; }} {name};"),
        parameter: format!("{name} clrt_spans"),
    })
}

/// C expressions for the offset and the length of a kernel's `span`th slice or local array.
pub(super) fn span_expressions(span: usize) -> [String; 2] {
    [0, 1].map(|word| format!("clrt_spans.clrt_words[{}]", WORDS_PER_SPAN * span + word))
}

/// The parameter's value for one kernel object, which remembers whether the driver has it already.
pub(crate) struct HiddenWords {
    words: Vec<u64>,
    is_sent: bool,
}

impl HiddenWords {
    pub fn new(kernel: &Kernel) -> Self {
        let words = vec![0; word_count(kernel)];
        Self { is_sent: words.is_empty(), words }
    }

    /// Sets the `span`th slice or local array. An existing kernel has no spans, so there this does nothing.
    #[inline]
    pub fn set_span(&mut self, span: usize, byte_offset: usize, len: usize) {
        let new = [byte_offset as u64, len as u64];
        if let Some(old) = self.words.get_mut(WORDS_PER_SPAN * span..WORDS_PER_SPAN * (span + 1)) {
            self.is_sent &= *old == new;
            old.copy_from_slice(&new);
        }
    }

    /// Calls `send` with the parameter's value, unless the driver has that value.
    #[inline]
    pub fn send<E>(&mut self, send: impl FnOnce(&[u64]) -> Result<(), E>) -> Result<(), E> {
        if !self.is_sent {
            send(&self.words)?;
            self.is_sent = true;
        }
        Ok(())
    }
}
