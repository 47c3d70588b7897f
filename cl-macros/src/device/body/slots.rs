//! Where a twin's slots are declared.
//!
//! A slot's type is unknown until the code that uses it, and rustc looks at every unknown type again at each
//! step. So in a long function, declaring them all at the start takes time that grows with the square of its
//! length. There they are declared in batches, each just before its statements, and only a mark for each
//! batch stands at the start.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

const SLOTS_IN_BATCH: usize = 64;

#[derive(Default)]
pub struct Slots {
    count: usize,
    /// Those that no batch has, each with its index in the tree.
    undeclared: Vec<(usize, Ident)>,
    /// Each batch's mark, and the indices of its slots.
    batches: Vec<(Ident, Vec<usize>)>,
}

impl Slots {
    pub fn add(&mut self, span: Span) -> (usize, Ident) {
        let slot = (self.count, format_ident!("__slot{}", self.count, span = span));
        self.count += 1;
        self.undeclared.push(slot.clone());
        slot
    }

    /// What `batch_since` takes.
    pub fn position(&self) -> usize {
        self.undeclared.len()
    }

    /// Declares the slots that were added after a position, if they are enough for a batch.
    pub fn batch_since(&mut self, position: usize) -> Option<TokenStream> {
        if self.undeclared.len() - position < SLOTS_IN_BATCH {
            return None;
        }
        let (indices, names): (Vec<_>, Vec<_>) = self.undeclared.drain(position..).unzip();
        let (mark, all) =
            (format_ident!("__batch{}", self.batches.len(), span = Span::mixed_site()), nested(&names));
        self.batches.push((mark.clone(), indices));
        Some(quote!(#(let #names = __device::slot();)* __device::batch(#mark, #all)))
    }

    /// The statements at the function's start.
    pub fn declarations(&self) -> TokenStream {
        let (names, marks) =
            (self.undeclared.iter().map(|(_, name)| name), self.batches.iter().map(|(mark, _)| mark));
        quote!(#(let #names = __device::slot();)* #(let #marks = ::core::marker::PhantomData;)*)
    }

    /// A value whose type has every slot's.
    pub fn all(&self) -> TokenStream {
        let names =
            self.undeclared.iter().map(|(_, name)| name).chain(self.batches.iter().map(|(mark, _)| mark));
        nested(&names.collect::<Vec<_>>())
    }

    /// The index of each slot in `all`, or nothing if they are in order.
    pub fn order(&self) -> Vec<usize> {
        let first = self.undeclared.iter().map(|(index, _)| index).filter(|_| !self.batches.is_empty());
        first.chain(self.batches.iter().flat_map(|(_, indices)| indices)).copied().collect()
    }
}

/// The names in nested tuples of eight.
fn nested(names: &[impl ToTokens]) -> TokenStream {
    const WIDTH: usize = 8;
    let mut level: Vec<_> = names.iter().map(ToTokens::to_token_stream).collect();
    level.resize(level.len().max(1), quote!(()));
    loop {
        level.resize(level.len().next_multiple_of(WIDTH), quote!(()));
        level = level.chunks(WIDTH).map(|parts| quote!((#(#parts),*))).collect();
        if level.len() == 1 {
            return level.swap_remove(0);
        }
    }
}
