//! Reads a driver's build log.

use super::text::Text;
use crate::error::{Diagnostic, Severity};

/// The log's messages about `source`, at the user's lines.
///
/// PoCL writes `error: file:line:column: message`; the others `file:line:column: error: message`.
pub fn diagnostics(log: &str, source: &Text) -> Vec<Diagnostic> {
    let mut found: Vec<Diagnostic> = Vec::new();
    for diagnostic in log.lines().filter_map(|line| read_line(line, source)).take(100) {
        if !found.contains(&diagnostic) {
            found.push(diagnostic);
        }
    }
    found
}

fn read_line(line: &str, source: &Text) -> Option<Diagnostic> {
    let leading = split_severity(line);
    let (file, number, rest) = split_location(leading.map_or(line, |(_, rest)| rest))?;
    let (severity, message) = leading.map(|(severity, _)| (severity, rest)).or(split_severity(rest))?;
    if message.starts_with("expanded from macro 'CLRT_") {
        return None;
    }
    let is_drivers_own =
        file.ends_with(".h") || ["<built-in>", "<scratch space>", "<command line>"].contains(&file);
    let (place, text) = source.locate(number).filter(|_| !is_drivers_own)?;
    let (file, line) = (place.file.to_string(), place.line);
    Some(Diagnostic { severity, message: message.to_owned(), file, line, text: text.to_owned() })
}

fn split_severity(text: &str) -> Option<(Severity, &str)> {
    let (word, rest) = text.split_once(": ")?;
    let severity = match word {
        "error" | "fatal error" => Severity::Error,
        "warning" => Severity::Warning,
        "note" => Severity::Note,
        _ => return None,
    };
    Some((severity, rest))
}

/// Splits `file:line:column: rest`. Inside a macro, PoCL adds ` <Spelling=..>` after the column.
fn split_location(text: &str) -> Option<(&str, u32, &str)> {
    text.match_indices(':').find_map(|(colon, _)| {
        let (line, rest) = text[colon + 1..].split_once(':')?;
        let rest =
            rest.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = match rest.strip_prefix(" <") {
            Some(spelling) => spelling.split_once(">: ")?.1,
            None => rest.strip_prefix(": ")?,
        };
        Some((&text[..colon], line.parse().ok()?, rest))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::source::describe::place::Place;

    fn source() -> Text {
        let mut text = Text::default();
        text.line("#define N 4");
        text.copy(Place { file: "my kernels/é.cl".into(), line: 10 }, "int a;\nint b = c;\n");
        text
    }

    #[test]
    fn every_drivers_form_maps_to_the_users_line() {
        for log in [
            "error: /cache/pocl/tempfile_1.cl:3:9: bad name",
            "error: C:\\a b\\temp.cl:3:9 <Spelling=C:\\a b\\temp.cl:1:11>: bad name",
            "<kernel>:3:9: error: bad name\nint b = c;\n        ^",
            "Compilation started\n1:3:9: error: bad name\nopencl-c.h:2:1: note: declared here",
            "input.cl:3:9: fatal error: bad name",
        ] {
            let found: Vec<String> = diagnostics(log, &source()).iter().map(ToString::to_string).collect();
            assert_eq!(found, ["my kernels/é.cl:11: error: bad name\n    int b = c;"], "{log}");
        }
    }

    proptest! {
        #![
            proptest_config(
                ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() }
            )
        ]

        #[test]
        fn any_log_gives_only_lines_of_the_source(
            log in "(error: |note: |:|: |[0-4]|:2:1: |99999999999| <|>: |é|\n|a)*"
        ) {
            for diagnostic in diagnostics(&log, &source()) {
                prop_assert!(source().as_str().lines().any(|line| line == diagnostic.text));
            }
        }
    }
}
