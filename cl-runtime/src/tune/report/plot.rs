//! A search as a picture: each trial's time in order, and the best so far.

use std::time::Duration;

use super::results::{Outcome, Tuning};
use crate::tune::same::is_same;
use crate::variant::Variant;

const WIDTH: f64 = 880.0;
const HEIGHT: f64 = 480.0;
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 132.0;
const BOTTOM: f64 = HEIGHT - 52.0;
/// The rows above the plot for the trials that have no time.
const WRONG_ROW: f64 = TOP - 38.0;
const FAILED_ROW: f64 = TOP - 20.0;

const STYLE: &str = "text{font:12px sans-serif;fill:#444}.title{font-size:15px;fill:#111}\
    .end{text-anchor:end}.middle{text-anchor:middle}.grid{stroke:#e4e4e4}.timed{fill:#4477aa;fill-opacity:.7}\
    .wrong{fill:#cc3311}.failed{fill:#999}.best{fill:none;stroke:#ee7733;stroke-width:2}";

impl<V: Variant> Tuning<V> {
    /// An SVG plot of each trial's time in order, and of the best so far. Hovering over a point names it.
    pub fn to_svg(&self) -> String {
        let times = || self.trials.iter().filter_map(|trial| trial.time());
        let ticks = time_ticks(times().min().unwrap_or(self.time), times().max().unwrap_or(self.time));
        let log = |time: Duration| (time.as_nanos().max(1) as f64).ln();
        let (low, high) = (log(ticks[0]), log(ticks[ticks.len() - 1]));
        let y = |time| BOTTOM - (BOTTOM - TOP) * (log(time) - low) / (high - low);
        let x = |number: usize| LEFT + (RIGHT - LEFT) * number as f64 / (self.trials.len() + 1) as f64;

        let mut parts = vec![
            format!(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{HEIGHT}\" \
                 viewBox=\"0 0 {WIDTH} {HEIGHT}\">"
            ),
            format!(r#"<style>{STYLE}</style><rect width="100%" height="100%" fill="white"/>"#),
            label(16.0, 26.0, "title", &self.title),
            label(16.0, 46.0, "", &self.summary()),
            label(16.0, 64.0, "", &format!("winner, {:.3?}: {}", self.time, self.winner)),
            label((LEFT + RIGHT) / 2.0, HEIGHT - 12.0, "middle", "trial (the line is the best time so far)"),
        ];
        let rows = ticks.iter().map(|time| (y(*time), format!("{time:?}")));
        for (y, name) in rows.chain([(WRONG_ROW, "wrong".to_owned()), (FAILED_ROW, "failed".to_owned())]) {
            parts.push(format!(r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/>"#));
            parts.push(label(LEFT - 8.0, y + 4.0, "end", &name));
        }
        let step = round_numbers().find(|step| self.trials.len() as u64 / step <= 10).unwrap_or(1) as usize;
        let numbers = (step..=self.trials.len()).step_by(step);
        parts.extend(numbers.map(|number| label(x(number), BOTTOM + 20.0, "middle", &number.to_string())));

        let (mut best, mut line) = (Duration::MAX, String::new());
        for (trial, number) in self.trials.iter().zip(1..) {
            let (class, x, y, note) = match &trial.outcome {
                Outcome::Timed(time) => ("timed", x(number), y(*time), format!("{time:.3?}")),
                Outcome::Wrong(problem) => ("wrong", x(number), WRONG_ROW, problem.clone()),
                Outcome::Failed(problem) => ("failed", x(number), FAILED_ROW, problem.clone()),
            };
            if let Some(time) = trial.time().filter(|time| *time < best) {
                line += &if line.is_empty() { format!("M{x:.1} {y:.1}") } else { format!("H{x:.1}V{y:.1}") };
                best = time;
            }
            let title = escaped(&format!("{}\n{note}", trial.variant));
            parts.push(format!(
                r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="3.5"><title>{title}</title></circle>"#
            ));
            if is_same(&trial.variant, &self.winner) {
                parts.push(format!(r#"<circle class="best" cx="{x:.1}" cy="{y:.1}" r="8"/>"#));
            }
        }
        parts.push(format!("<path class=\"best\" d=\"{line}H{RIGHT}\"/></svg>\n"));
        parts.join("\n")
    }
}

/// 1, 2, 5, 10, 20 and so on.
fn round_numbers() -> impl Iterator<Item = u64> {
    (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)))
}

/// At least two round times that enclose the range.
fn time_ticks(fastest: Duration, slowest: Duration) -> Vec<Duration> {
    let all: Vec<Duration> = round_numbers().map(Duration::from_nanos).collect();
    let first = all.partition_point(|tick| *tick <= fastest).clamp(1, all.len() - 1) - 1;
    let last = all.partition_point(|tick| *tick < slowest).clamp(first + 1, all.len() - 1);
    all[first..=last].to_vec()
}

fn label(x: f64, y: f64, class: &str, text: &str) -> String {
    // A long line is squeezed, since SVG does not wrap.
    let letter_width = if class == "title" { 8.2 } else { 6.6 };
    let fit = match text.chars().count() as f64 * letter_width > WIDTH - 32.0 {
        true => format!(r#" textLength="{}" lengthAdjust="spacingAndGlyphs""#, WIDTH - 32.0),
        false => String::new(),
    };
    format!(r#"<text class="{class}" x="{x:.1}" y="{y:.1}"{fit}>{}</text>"#, escaped(text))
}

/// XML has no way to write most control characters, and compilers' logs hold some.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && c != '\n', " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
