//! Says what a race was, and what to do about it, in the manner of rustc.
//!
//! ```text
//! a race on `total[0]`: two items touch it with no barrier in between
//!   --> src/main.rs:9: work-item [1, 0, 0] reads it
//!    |  total[0] += values[i];
//!   --> src/main.rs:9: work-item [0, 0, 0] writes it
//!    |  total[0] += values[i];
//!    = help: update it with an atomic operation, such as `atomic_add(&mut total[..], value)`
//!    = help: if the race is meant, put `#[racy]` on the parameter `total`
//! ```

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::shadow_format::Shadow;
use crate::ir::Line;
use crate::ir::passes::watching::{AccessKind, AccessSite};

/// What a device found. The first of each pair is the item that found it.
pub struct Race {
    pub sites: [usize; 2],
    pub items: [[u64; 3]; 2],
    pub array: usize,
    /// In bytes.
    pub offset: u64,
    pub is_in_one_group: bool,
}

#[derive(Debug)]
pub struct RaceMessages {
    pub shadow: Arc<Shadow>,
    /// What the user calls each array.
    pub names: Vec<String>,
}

impl RaceMessages {
    /// The line at which it was found, and the message.
    pub(super) fn explain(&self, race: &Race) -> Option<(Line, String)> {
        let (watchlist, name) = (&self.shadow.watchlist, self.names.get(race.array)?);
        let sites = [watchlist.sites.get(race.sites[0])?, watchlist.sites.get(race.sites[1])?];
        let array = &watchlist.arrays[race.array];
        let element = race.offset / array.variable.ty.element().size().max(1);
        let why = match race.is_in_one_group {
            true => "two items touch it with no barrier in between",
            false => "items of two groups touch it, and no barrier orders those",
        };
        let mut text = format!("a race on `{name}[{element}]`: {why}");
        let are_writes = sites.iter().all(|site| site.kind == AccessKind::Write);
        for (index, (site, item)) in sites.iter().zip(race.items).enumerate() {
            let deed = if are_writes && index == 1 { "writes another value" } else { deed(site.kind) };
            _ = write!(text, "\n  --> {}: work-item {item:?} {deed}", site.line);
            source_of(site.line).inspect(|code| _ = write!(text, "\n   |  {code}"));
        }
        let mut helps = Vec::from_iter(self.spare_dimension(race));
        helps.extend(self.advice(race, name));
        if self.shadow.arguments[race.array].is_some() {
            helps.push(format!("if the race is meant, put `#[racy]` on `{name}`"));
        }
        helps.iter().for_each(|help| _ = write!(text, "\n   = help: {help}"));
        Some((sites[0].line, text))
    }

    /// For a grid such as `array.grid()`, given to a kernel that has one item or one group for each row.
    fn spare_dimension(&self, Race { items: [a, b], .. }: &Race) -> Option<String> {
        let spare =
            (1..3).find(|axis| a[*axis] != b[*axis] && !self.shadow.watchlist.knows_dimension[*axis])?;
        Some(format!(
            "the kernel never asks for an id along dimension {spare}, so the items along it repeat each \
             other's work; leave that dimension out of the grid"
        ))
    }

    /// The likeliest cure comes first.
    fn advice(&self, race: &Race, name: &str) -> Vec<String> {
        let watchlist = &self.shadow.watchlist;
        let [earlier, later] = [race.sites[0].min(race.sites[1]), race.sites[0].max(race.sites[1])]
            .map(|site| &watchlist.sites[site]);
        let has = |test: fn(&AccessSite) -> bool| test(earlier) || test(later);
        let is_global = !watchlist.arrays[race.array].is_local();
        let proviso = if is_global { "if one group does it all, " } else { "" };
        let barrier = race.is_in_one_group.then(|| format!("{proviso}{}", barrier_between(earlier, later)));
        if has(|site| site.kind.is_atomic()) {
            let atomics =
                "use the old value that the atomic operation returns, or make the other access atomic \
                           too, with `atomic_load` or `atomic_swap`"
                    .to_owned();
            let launch = is_global.then(|| "or make one of the two in a launch of its own".to_owned());
            return [Some(atomics), barrier.map(|barrier| format!("or {barrier}")), launch]
                .into_iter()
                .flatten()
                .collect();
        }
        if has(|site| site.is_update) && earlier.line == later.line {
            return vec![format!(
                "update it with an atomic operation, such as `atomic_add(&mut {name}[..], value)`"
            )];
        }
        if !has(|site| site.kind == AccessKind::Read) {
            let own = "give each item an element of its own, by mending the index or the grid".to_owned();
            let atomic = "or combine the values with an atomic operation, such as `atomic_max`".to_owned();
            let barrier =
                barrier.filter(|_| earlier.line != later.line).map(|barrier| format!("or {barrier}"));
            return [Some(own), Some(atomic), barrier].into_iter().flatten().collect();
        }
        let second = is_global.then(|| {
            format!(
                "write the results to a second buffer, so that no item changes what another reads \
                 from `{name}`"
            )
        });
        let atomic =
            "if the items take turns to update it, use an atomic operation such as `atomic_max`".to_owned();
        [second, barrier, Some(atomic)].into_iter().flatten().collect()
    }
}

fn deed(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Write => "writes it",
        AccessKind::Read => "reads it",
        AccessKind::Atomic => "changes it atomically",
        AccessKind::AtomicLoad => "reads it atomically",
    }
}

fn barrier_between(earlier: &AccessSite, later: &AccessSite) -> String {
    let shared = earlier.around.iter().zip(&later.around).take_while(|(a, b)| a == b).count();
    // A barrier in a branch that has only one of them might not be reached by every item.
    let outermost = |site: &AccessSite| site.around.get(shared).map_or(site.line, |around| around.line);
    if earlier.line == later.line {
        format!(
            "call `barrier()` between the turns of a loop around {}, or split that line in two: read into a \
             variable, call `barrier()`, and then write",
            later.line
        )
    } else if earlier.barriers_before == later.barriers_before {
        format!("call `barrier()` before {}", outermost(later))
    } else if later.around[..shared].iter().any(|around| around.is_loop) {
        // The text has a barrier between them, so they meet across the turns of a loop.
        let end = if later.around.len() > shared { "the statement that starts at " } else { "" };
        format!(
            "call `barrier()` after {end}{}, before the loop comes back to {}",
            outermost(later),
            earlier.line
        )
    } else {
        format!(
            "see that a `barrier()` runs between {} and {}, whichever way the items go",
            earlier.line, later.line
        )
    }
}

/// The text of a line. Only a program that cargo runs is sure to have its own sources at hand.
fn source_of(line: Line) -> Option<String> {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR")?);
    // The path starts at the root of the workspace, which may be above the package.
    let text = package.ancestors().find_map(|root| std::fs::read_to_string(root.join(line.file)).ok())?;
    Some(text.lines().nth((line.number as usize).checked_sub(1)?)?.trim().to_owned())
}
