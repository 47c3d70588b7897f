//! Scores the tuner's search on recorded spaces, with no device.
//!
//! ```text
//! cargo bench --bench tuner_replay -- [--json] FOLDER
//! ```
//!
//! Each CSV file in the folder has a column for each parameter and then one for the time, which is
//! empty where the configuration failed. A combination with no row is invalid. A file's score is
//! its best time over the best time found, averaged over the seeds.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cl_runtime::tune::Search;
use clap::Parser;

#[derive(Parser)]
struct Args {
    /// A folder of recorded spaces, as CSV files
    folder: Option<PathBuf>,
    /// Print one JSON object that maps each file's name to its score
    #[arg(long)]
    json: bool,
    /// Distinct configurations that each search may try, failures included
    #[arg(long, default_value_t = 100)]
    evaluations: usize,
    /// Searches for each file
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

struct Recording {
    axes: Vec<usize>,
    times: HashMap<Vec<usize>, Option<f64>>,
    optimum: f64,
}

impl Recording {
    fn read(path: &Path) -> Result<Self> {
        let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_path(path)?;
        let parameters = reader.headers()?.len().saturating_sub(1);
        let rows = reader.records().collect::<Result<Vec<_>, _>>()?;
        let columns: Vec<_> =
            (0..parameters).map(|i| sorted_values(rows.iter().map(|row| &row[i]))).collect();

        let mut times = HashMap::new();
        for (row, line) in rows.iter().zip(2..) {
            let point =
                columns.iter().zip(row).filter_map(|(values, cell)| values.iter().position(|v| *v == cell));
            let cell = &row[parameters];
            let time = cell.parse::<f64>().ok().filter(|time| time.is_finite() && *time > 0.0);
            ensure!(time.is_some() || cell.is_empty(), "line {line}: `{cell}` is not a positive time");
            ensure!(times.insert(point.collect(), time).is_none(), "line {line} repeats a configuration");
        }
        let optimum = times.values().flatten().copied().reduce(f64::min).context("no row has a time")?;
        Ok(Self { axes: columns.iter().map(Vec::len).collect(), times, optimum })
    }

    fn score(&self, evaluations: usize, seed: u64) -> f64 {
        let mut search = Search::new(&self.axes, |point| self.times.contains_key(point), seed);
        for _ in 0..evaluations {
            let Some(point) = search.propose() else { break };
            search.record(&point, self.times[&point]);
        }
        search.best().map_or(0.0, |(_, time)| self.optimum / time)
    }
}

/// A column's distinct values: numbers in ascending order, then text.
fn sorted_values<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let number = |cell: &str| cell.parse().unwrap_or(f64::INFINITY);
    let mut values: Vec<_> = cells.collect();
    values.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
    values.dedup();
    values
}

fn main() -> Result<()> {
    let args = Args::parse();
    let Some(folder) = args.folder else {
        eprintln!("skipped: name a folder of recordings, as in `cargo bench --bench tuner_replay -- FOLDER`");
        return Ok(());
    };
    let mut scores = BTreeMap::new();
    for entry in folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))? {
        let entry = entry?;
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            let recording =
                Recording::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let total: f64 = (0..args.seeds).map(|seed| recording.score(args.evaluations, seed)).sum();
            scores.insert(entry.file_name().to_string_lossy().into_owned(), total / args.seeds as f64);
        }
    }
    ensure!(!scores.is_empty(), "{} holds no CSV file", folder.display());

    if args.json {
        println!("{}", serde_json::to_string_pretty(&scores)?);
    } else {
        scores.iter().for_each(|(name, score)| println!("{score:.3}  {name}"));
    }
    Ok(())
}
