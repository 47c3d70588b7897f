//! Several trackers side by side, one for each way in which the driver may answer a few questions.
//!
//! A single tracker forgets why a macro is in doubt. After `#ifdef cl_khr_fp64` has included a header, it
//! cannot tell that the next such `#ifdef` need not. A tracker that is told the answer can, so there is one
//! for each answer, and text is left out only if none of them needs it.

use std::collections::BTreeMap;

use cl_syntax::lexer;

use super::tracker::{Macro, Reach, Tracker};

#[derive(Clone)]
pub(super) struct Scenarios {
    trackers: Vec<Tracker>,
    /// How many bytes of the text they have read.
    read: usize,
}

impl Scenarios {
    pub fn new(tracker: Tracker) -> Self {
        Self { trackers: vec![tracker], read: 0 }
    }

    /// Doubles the scenarios: in half of them the condition holds.
    pub fn split_on(&mut self, question: &str) {
        let mut others = self.trackers.clone();
        self.trackers.iter_mut().for_each(|tracker| tracker.answer(question, true));
        others.iter_mut().for_each(|tracker| tracker.answer(question, false));
        self.trackers.append(&mut others);
    }

    /// The condition on the driver's macros that was most often in doubt.
    pub fn most_asked(&self) -> Option<&str> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for (question, count) in self.trackers.iter().flat_map(Tracker::questions) {
            *counts.entry(question).or_default() += count;
        }
        counts.into_iter().max_by_key(|(_, count)| *count).map(|(question, _)| question)
    }

    /// Reads what `text` has gained since the last call.
    pub fn catch_up(&mut self, text: &str) {
        for line in lexer::lines(&text[self.read..]) {
            self.trackers.iter_mut().for_each(|tracker| tracker.read(&line));
        }
        self.read = text.len();
    }

    pub fn presume_undefined(&mut self, name: &str) {
        self.trackers.iter_mut().for_each(|tracker| tracker.presume(name, Macro::Undefined));
    }

    /// Whether the compiler never gets to the end of the text.
    pub fn is_dead(&self) -> bool {
        self.live().next().is_none()
    }

    /// Whether the macro is defined whenever the compiler gets to the end of the text.
    pub fn is_defined(&self, name: &str) -> bool {
        self.live().all(|tracker| tracker.state(name).is_defined() == Some(true))
    }

    fn live(&self) -> impl Iterator<Item = &Tracker> {
        self.trackers.iter().filter(|tracker| tracker.reach() != Reach::Never)
    }
}
