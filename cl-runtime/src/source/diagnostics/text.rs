//! Generated text, with a map from its lines to the user's.
//!
//! NVIDIA and Oclgrind ignore `#line` in their logs, so the map is kept here and the source has none.

use crate::source::describe::place::Place;

#[derive(Debug)]
enum Origin {
    Generated,
    /// Generated lines that all stand for one line of the user's.
    For(Place),
    /// The user's lines, from this one on.
    Copied(Place),
}

#[derive(Debug, Default)]
pub(crate) struct Text {
    text: String,
    lines: u32,
    /// The origin of the lines from each index on.
    runs: Vec<(u32, Origin)>,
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
        self.runs.push((self.lines, origin));
        for part in parts {
            self.text.push_str(part);
            self.lines += part.matches('\n').count() as u32;
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn into_string(self) -> String {
        self.text
    }

    /// The place and text of a line of the generated source, counted from 1.
    pub fn locate(&self, line: u32) -> Option<(Place, &str)> {
        let index = line.checked_sub(1)?;
        let text = self.text.lines().nth(index as usize)?;
        let (start, origin) = &self.runs[self.runs.partition_point(|(start, _)| *start <= index) - 1];
        let place = match origin {
            Origin::Generated => Place { file: "<generated>".into(), line },
            Origin::For(place) => place.clone(),
            Origin::Copied(first) => Place { file: first.file.clone(), line: first.line + (index - start) },
        };
        Some((place, text))
    }
}
