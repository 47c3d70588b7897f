//! The proofs that are kept for one Rust kernel.
//!
//! The analysis takes far longer than a launch, so its verdicts are kept. Each covers a family of launches,
//! and a few multiplications show whether a new one belongs to it. With unchanged numbers not even those are
//! needed.

use crate::ir::passes::bounds::{Obligations, Quantity, Verdict};

const MOST_VERDICTS: usize = 8;

#[derive(Default)]
pub(crate) struct Verdicts {
    /// The quantities of the last launch.
    values: Vec<i128>,
    /// The most recently used comes first, and covers `values`.
    known: Vec<Verdict>,
}

impl Verdicts {
    /// Whether the launch whose quantities `value_of` gives meets the obligations.
    #[inline]
    pub fn is_proved(&mut self, obligations: &Obligations, value_of: impl Fn(Quantity) -> i128) -> bool {
        let quantities = obligations.quantities();
        self.values.resize(quantities.len(), 0);
        let mut is_same = !self.known.is_empty();
        for (last, quantity) in self.values.iter_mut().zip(quantities) {
            let value = value_of(*quantity);
            is_same &= std::mem::replace(last, value) == value;
        }
        if !is_same {
            self.bring_up(obligations);
        }
        self.known[0].is_proved
    }

    /// Puts first a verdict that covers `values`.
    fn bring_up(&mut self, obligations: &Obligations) {
        let Self { values, known } = self;
        // A failure only suggests that its family fails, so the proofs are asked first.
        let mut find = |is_proved| {
            known.iter().position(|verdict| verdict.is_proved == is_proved && verdict.covers(values))
        };
        match find(true).or_else(|| find(false)) {
            Some(0) => {}
            Some(index) => known[..=index].rotate_right(1),
            None => {
                // Should the analysis panic, no verdict may seem to cover these values.
                let older = std::mem::take(known);
                let verdict = obligations.verdict(values);
                values.reserve(verdict.room_needed());
                *known = [verdict].into_iter().chain(older).take(MOST_VERDICTS).collect();
            }
        }
    }
}
