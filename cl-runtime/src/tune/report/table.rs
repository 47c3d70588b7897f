//! A tuning as a table to read, and as CSV.

use std::fmt;

use super::results::{Outcome, Tuning, milliseconds};
use crate::tune::same::is_same;
use crate::variant::Variant;

/// How many of the fastest variants the table shows, unless it is printed with `{:#}`.
const TABLE_ROWS: usize = 10;

impl<V: Variant> Tuning<V> {
    /// A header, then a row for each trial: its options, `ms`, and `problem`. One of the last two is empty.
    pub fn to_csv(&self) -> String {
        let fields = V::__fields();
        let header =
            fields.iter().map(|field| field.name).chain(["ms", "problem"]).map(str::to_owned).collect();
        let rows = self.trials.iter().map(|trial| {
            let options = fields.iter().map(|field| field.text(&trial.variant));
            let outcome = match &trial.outcome {
                Outcome::Timed(time) => [milliseconds(*time).to_string(), String::new()],
                Outcome::Wrong(problem) | Outcome::Failed(problem) => [String::new(), problem.clone()],
            };
            options.chain(outcome).collect::<Vec<_>>()
        });
        let line = |cells: Vec<String>| cells.into_iter().map(csv_cell).collect::<Vec<_>>().join(",") + "\n";
        std::iter::once(header).chain(rows).map(line).collect()
    }

    pub(super) fn summary(&self) -> String {
        let count = |is: fn(&Outcome) -> bool| self.trials.iter().filter(|trial| is(&trial.outcome)).count();
        format!(
            "{} tried in {:.1?}: {} timed, {} wrong, {} failed",
            self.trials.len(),
            self.elapsed,
            count(|outcome| matches!(outcome, Outcome::Timed(_))),
            count(|outcome| matches!(outcome, Outcome::Wrong(_))),
            count(|outcome| matches!(outcome, Outcome::Failed(_))),
        )
    }
}

impl<V: Variant> fmt::Display for Tuning<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut timed: Vec<_> =
            self.trials.iter().filter_map(|trial| Some((trial.time()?, &trial.variant))).collect();
        timed.sort_by_key(|(time, variant)| (!is_same(*variant, &self.winner), *time));
        timed.truncate(if f.alternate() { usize::MAX } else { TABLE_ROWS });

        let fields = V::__fields();
        let names = ["time", "relative"].into_iter().chain(fields.iter().map(|field| field.name));
        let mut rows: Vec<Vec<String>> = vec![names.map(str::to_owned).collect()];
        rows.extend(timed.iter().map(|(time, variant)| {
            let times = [format!("{time:.3?}"), format!("{:.2}", time.div_duration_f64(self.time))];
            times.into_iter().chain(fields.iter().map(|field| field.text(variant))).collect()
        }));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();

        write!(f, "{}\n{}", self.title, self.summary())?;
        if self.is_stored {
            write!(f, " (a stored result; `Tuner::fresh` searches again)")?;
        }
        for row in &rows {
            writeln!(f)?;
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, "  {cell:>width$}"))?;
        }
        let lists_problems = f.alternate();
        self.trials.iter().filter(|_| lists_problems).try_for_each(|trial| match &trial.outcome {
            Outcome::Timed(_) => Ok(()),
            Outcome::Wrong(problem) | Outcome::Failed(problem) => {
                write!(f, "\n[{}] {problem}", trial.variant)
            }
        })
    }
}

fn csv_cell(text: String) -> String {
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
