//! Splits C text into logical lines as a compiler does: splices joined, comments blanked.
//!
//! Whatever decides what a line means starts here, so that text in a comment or a string is never taken for
//! code. Trigraphs count, because they are live on every driver.

use std::ops::Range;

use crate::names::split_word;

pub struct Line {
    /// Its bytes, with the line break that ends it.
    pub span: Range<usize>,
    /// Its physical lines, counted from 0.
    pub rows: Range<u32>,
    /// Its code, trimmed, with a space for each comment.
    pub code: String,
    pub has_open_comment: bool,
    pub has_open_quote: bool,
}

impl Line {
    /// The text after `#`, if the line is a directive.
    pub fn directive(&self) -> Option<&str> {
        self.code.strip_prefix('#').or(self.code.strip_prefix("%:")).map(str::trim_start)
    }
}

/// Drops a byte-order mark, and ends every line, the last one too, with `\n`.
pub fn normalise(text: &str) -> String {
    let mut text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    // A last line that ends in a backslash would swallow whatever is pasted after it.
    let last = text.trim_end_matches('\n').trim_end_matches([' ', '\t']);
    if !text.ends_with("\n\n") && (last.ends_with('\\') || last.ends_with("??/")) {
        text.push('\n');
    }
    text
}

/// The logical lines of normalised text.
pub fn lines(text: &str) -> impl Iterator<Item = Line> {
    let mut reader = Reader { bytes: text.as_bytes(), at: 0, row: 0 };
    std::iter::from_fn(move || (reader.at < reader.bytes.len()).then(|| reader.line()))
}

/// The tokens of a line's [`code`](Line::code). Only the operators that could be mistaken for `=` or `.` stay
/// whole.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let first = code.chars().next()?;
        let operator =
            ["...", "->", "==", "!=", "<=", ">="].into_iter().find(|operator| code.starts_with(operator));
        let len = match first {
            '"' | '\'' => quoted_len(code, first),
            _ => operator.map_or(split_word(code).0.len().max(first.len_utf8()), str::len),
        };
        let token;
        (token, code) = code.split_at(len);
        Some(token)
    })
}

/// The length of the string or character literal that `code` starts with.
fn quoted_len(code: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let end = code[1..].find(|c| {
        let is_end = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    });
    end.map_or(code.len(), |end| end + 2)
}

/// Text as the replacement of a `#define`: the same tokens, on continued lines.
pub fn macro_text(text: &str) -> Result<String, String> {
    let mut parts = Vec::new();
    for line in lines(&normalise(text)) {
        if let Some(problem) = why_not_macro_text(&line) {
            return Err(problem.to_owned());
        }
        if !line.code.is_empty() {
            parts.push(line.code);
        }
    }
    Ok(parts.join(" \\\n"))
}

fn why_not_macro_text(line: &Line) -> Option<&'static str> {
    if line.code.contains('\0') {
        Some("it holds a NUL character")
    } else if line.has_open_comment {
        Some("it has a `/*` that is never closed")
    } else if line.has_open_quote {
        Some("it has a quote that is never closed")
    } else if line.code.ends_with('\\') || line.code.ends_with("??/") {
        Some("it has a stray backslash")
    } else if line.directive().is_some() {
        Some("a `#define` cannot hold a directive; add it as code instead")
    } else {
        None
    }
}

/// Text as a C string literal, in which nothing can act as code.
pub fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('?', "\\?");
    let escaped = escaped.replace("/*", "/ *").replace(char::is_control, " ");
    format!("\"{escaped}\"")
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    row: u32,
}

impl Reader<'_> {
    /// The next byte, after trigraphs and splices.
    fn next(&mut self) -> Option<u8> {
        loop {
            let (byte, width) = match self.bytes[self.at..] {
                [] => return None,
                [b'?', b'?', b'/', ..] => (b'\\', 3),
                [b'?', b'?', b'=', ..] => (b'#', 3),
                [b'?', b'?', b'\'', ..] => (b'^', 3),
                [byte, ..] => (byte, 1),
            };
            self.at += width;
            if byte == b'\\' {
                let blanks = self.bytes[self.at..].iter().take_while(|byte| b" \t".contains(byte)).count();
                if self.bytes.get(self.at + blanks) == Some(&b'\n') {
                    self.at += blanks + 1;
                    self.row += 1;
                    continue;
                }
            }
            self.row += u32::from(byte == b'\n');
            return Some(byte);
        }
    }

    fn next_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let mut ahead = *self;
        let byte = ahead.next().filter(|&byte| wanted(byte))?;
        *self = ahead;
        Some(byte)
    }

    fn line(&mut self) -> Line {
        let start = *self;
        let (mut code, mut has_open_comment, mut has_open_quote) = (Vec::new(), false, false);
        while let Some(byte) = self.next().filter(|&byte| byte != b'\n') {
            match byte {
                b'/' if self.next_if(|byte| byte == b'/').is_some() => {
                    while self.next_if(|byte| byte != b'\n').is_some() {}
                }
                b'/' if self.next_if(|byte| byte == b'*').is_some() => {
                    has_open_comment = !self.skip_block_comment();
                    code.push(b' ');
                }
                b'"' | b'\'' => has_open_quote = !self.copy_quoted(byte, &mut code),
                _ => code.push(byte),
            }
        }
        let code = String::from_utf8_lossy(code.trim_ascii()).into_owned();
        Line { span: start.at..self.at, rows: start.row..self.row, code, has_open_comment, has_open_quote }
    }

    fn skip_block_comment(&mut self) -> bool {
        while let Some(byte) = self.next() {
            if byte == b'*' && self.next_if(|byte| byte == b'/').is_some() {
                return true;
            }
        }
        false
    }

    fn copy_quoted(&mut self, quote: u8, code: &mut Vec<u8>) -> bool {
        code.push(quote);
        while let Some(byte) = self.next_if(|byte| byte != b'\n') {
            code.push(byte);
            if byte == quote {
                return true;
            }
            if byte == b'\\' {
                code.extend(self.next_if(|byte| byte != b'\n'));
            }
        }
        false
    }
}
