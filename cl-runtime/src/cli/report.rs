//! A command's answer, and the pieces of its text form.

use std::time::SystemTime;

const UNITS: [&str; 5] = ["B", "KiB", "MiB", "GiB", "TiB"];

pub(super) struct Report {
    pub text: String,
    pub json: serde_json::Value,
    /// Printed apart from the text. The JSON holds its own copy.
    pub warnings: Vec<String>,
    /// The command ran, but found something wrong.
    pub found_fault: bool,
}

impl Report {
    pub fn new(text: String, json: serde_json::Value) -> Self {
        Self { text, json, warnings: Vec::new(), found_fault: false }
    }
}

/// Rows in aligned columns.
pub(super) fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let padded = row.iter().zip(widths).map(|(cell, width)| {
            // A format width has only 16 bits.
            format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count()))
        });
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    let number = format!("{:.1}", bytes as f64 / f64::from(1024u32).powi(power as i32));
    format!("{} {}", number.trim_end_matches(".0"), UNITS[power as usize])
}

/// Reads `4096`, `500M` or `1.5 GiB`.
pub(super) fn parse_size(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.trim().to_lowercase();
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix);
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    let bytes = number.zip(power).map(|(number, power)| (number * 1024f64.powi(power as i32)) as u64);
    bytes.ok_or_else(|| "expected a size such as 4096, 500M or 1.5GiB".to_owned())
}

pub(super) fn age(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() {
        seconds @ ..120 => format!("{seconds} s ago"),
        seconds @ ..7200 => format!("{} min ago", seconds / 60),
        seconds @ ..172_800 => format!("{} h ago", seconds / 3600),
        seconds => format!("{} days ago", seconds / 86_400),
    }
}
