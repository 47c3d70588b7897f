//! The values that an option goes through. A range is kept as a range, so a billion values cost no more than
//! two.

#![allow(missing_docs, reason = "only the macros use these")]

use crate::types::definition::OptionValue;

pub struct Values<T> {
    parts: Vec<Part<T>>,
}

enum Part<T> {
    One(T),
    /// Consecutive integers: how many, and the one at an index.
    Range(usize, Box<dyn Fn(usize) -> Option<T> + Send + Sync>),
}

impl<T: OptionValue> Part<T> {
    fn len(&self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Range(len, _) => *len,
        }
    }

    fn get(&self, index: usize) -> Option<T> {
        match self {
            Self::One(value) => (index == 0).then(|| value.clone()),
            Self::Range(_, nth) => nth(index),
        }
    }

    /// Values are compared by their text, under which a NaN equals itself.
    fn index_of(&self, value: &T) -> Option<usize> {
        // An integer's key is its 64 bits, so two keys differ by the distance between their integers.
        let bits = |value: &T| value.option_key(false) as u64;
        let index = match self {
            Self::One(_) => 0,
            Self::Range(_, nth) => bits(value).wrapping_sub(bits(&nth(0)?)).try_into().ok()?,
        };
        (self.get(index)?.option_text() == value.option_text()).then_some(index)
    }
}

impl<T: OptionValue> Values<T> {
    pub fn none() -> Self {
        Self { parts: Vec::new() }
    }

    /// Those of an option with no `#[values]`.
    pub fn own() -> Self {
        Self { parts: T::own_values().into_iter().map(Part::One).collect() }
    }

    pub fn and(mut self, value: T) -> Self {
        self.parts.push(Part::One(value));
        self
    }

    /// `range` is `a..b` or `a..=b`.
    pub fn and_range(
        mut self,
        range: impl DoubleEndedIterator<Item = T> + Clone + Send + Sync + 'static,
    ) -> Self {
        self.parts.push(Part::Range(range.size_hint().0, Box::new(move |index| range.clone().nth(index))));
        self
    }

    /// How many there are, or `usize::MAX` if more.
    pub(super) fn len(&self) -> usize {
        self.parts.iter().map(Part::len).fold(0, usize::saturating_add)
    }

    pub(super) fn get(&self, index: usize) -> Option<T> {
        self.parts_with_starts().find_map(|(start, part)| part.get(index.checked_sub(start)?))
    }

    pub(super) fn index_of(&self, value: &T) -> Option<usize> {
        self.parts_with_starts().find_map(|(start, part)| start.checked_add(part.index_of(value)?))
    }

    /// Those that are written out one by one.
    pub(super) fn listed(&self) -> impl Iterator<Item = &T> {
        self.parts.iter().filter_map(|part| if let Part::One(value) = part { Some(value) } else { None })
    }

    fn parts_with_starts(&self) -> impl Iterator<Item = (usize, &Part<T>)> {
        self.parts.iter().scan(0usize, |next, part| {
            let start = *next;
            *next = start.saturating_add(part.len());
            Some((start, part))
        })
    }
}
