//! Keeps the pasted text in step with the input.
//!
//! The plain way pastes a header again wherever it might not have been included yet. That needs no knowledge
//! of any macro, and is what stored results are keyed by, but headers that include each other under
//! conditions can make it grow exponentially. Once it outgrows its allowance, the program is written again
//! with a tracker that evaluates the conditions, first presuming nothing about the driver's macros and then
//! more and more.

use std::collections::BTreeSet;

use super::files::{Files, Reading};
use super::includes::{Allowance, Includer};
use super::scenarios::Scenarios;
use super::tracker::{Macro, Predefined, Tracker};
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::source::describe::fragment::Folder;

/// For how many conditions on the driver's macros both answers are followed. Each doubles the work.
const MOST_QUESTIONS: usize = 4;
/// How much longer than the tracked text the plain one may be, when both are over their allowance.
const PLAIN_LEEWAY: u64 = 4;

/// All that it takes to write one program, any number of times.
pub(in crate::source) struct Writer<'a, T> {
    pub folders: Vec<Folder>,
    pub reading: Reading,
    pub flags: &'a str,
    pub device: &'a DeviceInfo,
    /// Writes the whole program.
    pub write: &'a dyn Fn(&mut Includer) -> Result<T>,
}

impl<T> Writer<'_, T> {
    /// The includer that holds the finished text, and what `write` gave for it.
    pub fn run(&self) -> Result<(Includer, T)> {
        let plain = self.attempt(None, Allowance::InStep, &mut BTreeSet::new())?;
        if !plain.0.has_given_up() {
            return Ok(plain);
        }
        let marked = &mut plain.0.marked().clone();
        // If any name may be the driver's, there are too many questions for a few answers to help.
        for (predefined, questions) in [
            (Predefined::Any, 0),
            (Predefined::Reserved, MOST_QUESTIONS),
            (Predefined::Standard, MOST_QUESTIONS),
        ] {
            let mut scenarios = self.scenarios(predefined);
            for _ in 0..=questions {
                let (includer, answer) = self.attempt(Some(&scenarios), Allowance::InStep, marked)?;
                if !includer.has_given_up() {
                    return Ok((includer, answer));
                }
                let Some(question) = includer.most_asked() else { break };
                scenarios.split_on(question);
            }
        }
        // The code repeats files on purpose, as a template does. Tracking is then seldom worth a change of
        // text.
        let tracked =
            self.attempt(Some(&self.scenarios(Predefined::Standard)), Allowance::Unlimited, marked)?;
        let allowance = Allowance::Bytes(PLAIN_LEEWAY * tracked.0.bytes_pasted());
        let plain = self.attempt(None, allowance, &mut BTreeSet::new());
        Ok(plain.ok().filter(|(plain, _)| !plain.has_given_up()).unwrap_or(tracked))
    }

    /// `marked` has the macros that computed includes are known to depend on, and gains those that are found.
    fn attempt(
        &self,
        tracking: Option<&Scenarios>,
        allowance: Allowance,
        marked: &mut BTreeSet<String>,
    ) -> Result<(Includer, T)> {
        // A computed include needs marks before it in the text, so finding a new one takes another pass.
        loop {
            let files = Files::new(self.folders.clone(), self.reading);
            let mut includer = Includer::new(files, self.flags, marked.clone(), tracking.cloned(), allowance);
            let answer = (self.write)(&mut includer)?;
            let is_complete = includer.marked() == marked;
            marked.clone_from(includer.marked());
            if is_complete || includer.has_given_up() {
                return Ok((includer, answer));
            }
        }
    }

    fn scenarios(&self, predefined: Predefined) -> Scenarios {
        let mut tracker = Tracker::new(predefined, self.flags);
        if predefined == Predefined::Standard {
            self.device.extensions.iter().for_each(|name| tracker.presume(name, Macro::DefinedSomehow));
        }
        Scenarios::new(tracker)
    }
}
