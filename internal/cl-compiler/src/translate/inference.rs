//! The one inference that the translator does: what the other variants of an enum would hold.
//!
//! Types flow from the bottom up, but a `None` does not show what a `Some` holds, and a variable needs room
//! for both. So such a payload starts *open*, and is noted here when a value that shows it is stored in its
//! place:
//!
//! ```text
//! let mut best = None;     the first time: one leaf, the tag
//! best = Some(1.5f32);     notes that this `None` needs an `f32`, and the kernel is translated again
//! ```
//!
//! Invariants:
//!
//! - An `Origin` means the same place in every translation of a kernel, so what one has noted the next can
//!   find.
//! - The IR of a translation that has learned something is incomplete, and is thrown away.

use std::collections::HashMap;
use std::rc::Rc;

use super::shape::{Enum, Origin, Payload, Record, Shape};

#[derive(Default)]
pub(super) struct Inference {
    /// What this translation and the earlier ones have found open variants to hold.
    learned: HashMap<Origin, Vec<Shape>>,
    pub has_learned: bool,
}

impl Inference {
    /// What a new translation of the kernel starts from.
    pub fn restarted(self) -> Self {
        Self { has_learned: false, ..self }
    }

    pub fn learn(&mut self, origin: Origin, fields: Vec<Shape>) {
        self.learned.entry(origin).or_insert(fields);
        self.has_learned = true;
    }

    /// The fields of the variant at this origin, if they have been learned.
    pub fn fields(&self, origin: Origin) -> Option<Vec<Shape>> {
        Some(self.learned.get(&origin)?.iter().map(|shape| self.completed(shape, 0)).collect())
    }

    /// A shape from an earlier pass, with what has been learned since about the enums inside it.
    fn completed(&self, shape: &Shape, depth: usize) -> Shape {
        // Only a type that holds a reference to itself goes this deep, and it would go on for ever.
        const DEEPEST: usize = 16;
        let all = |shapes: &[Shape]| shapes.iter().map(|shape| self.completed(shape, depth + 1)).collect();
        match shape {
            Shape::Enum(old) if depth < DEEPEST => {
                let payloads = old.payloads.iter().map(|payload| match payload {
                    Payload::Known(fields) => Payload::Known(all(fields)),
                    Payload::Open(origin) => {
                        self.learned.get(origin).map_or(payload.clone(), |new| Payload::Known(all(new)))
                    }
                });
                Shape::Enum(Rc::new(Enum { outline: old.outline.clone(), payloads: payloads.collect() }))
            }
            Shape::Record(old) => {
                let fields = old.fields.iter().map(|(name, shape)| (*name, self.completed(shape, depth)));
                Shape::Record(Rc::new(Record { kind: old.kind.clone(), fields: fields.collect() }))
            }
            _ => shape.clone(),
        }
    }
}
