//! Generated text, with a map from its lines to the user's.
//!
//! NVIDIA and Oclgrind ignore `#line` in their logs, so the map is kept here and the source has none.

use std::borrow::Cow;
use std::ops::Range;

use crate::source::describe::place::Place;

#[derive(Clone, Debug)]
enum Origin {
    Generated,
    /// Generated lines that all stand for one line of the user's.
    For(Place),
    /// The user's lines, from this one on.
    Copied(Place),
}

#[derive(Debug, Default)]
pub struct Text {
    text: String,
    lines: u32,
    /// The origin of the lines from each index on.
    runs: Vec<(u32, Origin)>,
    /// Whole lines, by their bytes, that the compiler gets in another form.
    substitutes: Vec<(Range<usize>, String)>,
}

impl Text {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.push(&[line.as_ref(), "\n"], Origin::Generated);
    }

    pub fn line_for(&mut self, place: &Place, line: impl AsRef<str>) {
        self.push(&[line.as_ref(), "\n"], Origin::For(place.clone()));
    }

    /// Adds whole lines of the user's text.
    pub fn copy(&mut self, start: Place, lines: &str) {
        self.push(&[lines], Origin::Copied(start));
    }

    fn push(&mut self, parts: &[&str], origin: Origin) {
        if parts.iter().any(|part| !part.is_empty()) {
            self.runs.push((self.lines, origin));
        }
        for part in parts {
            self.text.push_str(part);
            self.lines += part.matches('\n').count() as u32;
        }
    }

    /// A copy of the text as it was when it had this many bytes.
    pub(in crate::source) fn first(&self, bytes: usize) -> Self {
        let text = self.text[..bytes].to_owned();
        let lines = text.matches('\n').count() as u32;
        let runs = self.runs.iter().take_while(|(start, _)| *start < lines).cloned().collect();
        let substitutes = self.substitutes.iter().filter(|(place, _)| place.end <= bytes).cloned().collect();
        Self { text, lines, runs, substitutes }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Has the compiler get `line` in place of these whole lines.
    ///
    /// The text itself stays, since stored binaries are keyed by it. So the substitute may only change
    /// whether the program builds, and never what it builds to.
    pub fn compile_as(&mut self, bytes: Range<usize>, line: String) {
        let index = self.substitutes.partition_point(|(other, _)| other.start < bytes.start);
        self.substitutes.insert(index, (bytes, line));
    }

    /// The text with its substitutes. Every line keeps its number.
    pub fn compiler_input(&self) -> Cow<'_, str> {
        if self.substitutes.is_empty() {
            return Cow::Borrowed(&self.text);
        }
        let (mut input, mut copied) = (String::new(), 0);
        for (bytes, line) in &self.substitutes {
            input += &self.text[copied..bytes.start];
            input += line;
            input.extend(self.text[bytes.clone()].matches('\n'));
            copied = bytes.end;
        }
        Cow::Owned(input + &self.text[copied..])
    }

    pub fn into_string(self) -> String {
        self.text
    }

    /// The place and text of a line of the generated source, counted from 1.
    pub fn locate(&self, line: u32) -> Option<(Place, &str)> {
        let row = line.checked_sub(1)?;
        let text = self.text.lines().nth(row as usize)?;
        Some((self.place_of(row), text))
    }

    /// Where the user wrote a line, counted from 0, if it is a copy of theirs.
    pub fn copied_from(&self, row: u32) -> Option<Place> {
        matches!(self.run_of(row), (_, Origin::Copied(_))).then(|| self.place_of(row))
    }

    /// The place of every line, in order.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.lines).map(|row| self.place_of(row))
    }

    fn place_of(&self, row: u32) -> Place {
        match self.run_of(row) {
            (_, Origin::Generated) => Place { file: "<generated>".into(), line: row + 1 },
            (_, Origin::For(place)) => place.clone(),
            (start, Origin::Copied(first)) => {
                Place { file: first.file.clone(), line: first.line + (row - start) }
            }
        }
    }

    fn run_of(&self, row: u32) -> &(u32, Origin) {
        &self.runs[self.runs.partition_point(|(start, _)| *start <= row) - 1]
    }
}
