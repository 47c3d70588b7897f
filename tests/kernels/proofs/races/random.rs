//! Random launches of random kernels, with the proof and the watched form each held against an exact record.
//!
//! `CL_TEST_RACES=START..END` chooses other seeds than the few that run by default. Each is one kernel, which
//! then gets 1,000 launches.

use std::collections::BTreeSet;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Fault};
use fastrand::Rng;

use super::super::genes::part;
use super::super::random::chosen_genes;
use super::genes::{self, Array, Mingle, Numbers, has_groups, has_rows};
use super::record::{Launch, Race};
use crate::support::{device, logs_of, offers, queue};

/// The most elements of a slice.
const ROOM: usize = 128;

fn random_launch(gene: u64, shapes: usize, rng: &mut Rng) -> Launch {
    // Some drivers compile for each size of group, so a kernel has few.
    let shape = (gene % 64) as usize + rng.usize(..shapes);
    let group = match (has_groups(gene), has_rows(gene)) {
        (false, _) => [1, 1],
        (true, false) => [[4, 8, 3, 16, 2][shape % 5], 1],
        (true, true) => [[2, 2], [4, 2], [3, 3]][shape % 3],
    };
    let rows = if has_rows(gene) || rng.u8(..20) == 0 { rng.usize(1..3) } else { 1 };
    let groups = [rng.usize(1..if has_groups(gene) { 4 } else { 20 }), rows];
    let offset = if gene.is_multiple_of(7) { [rng.usize(..5), rng.usize(..2)] } else { [0; 2] };
    let (items, turns) = (group[0] * group[1], rng.u8(..5));
    // Mostly where an index stops being one item's own, and now and then at the edge of a type.
    let mut integer = || {
        let edge = match rng.u8(..12) {
            0 => [1 << 7, 1 << 8, 1 << 30, 1 << 31][rng.usize(..4)],
            1..4 => items,
            4..7 => items * groups[0] * rows,
            7 | 8 => turns.into(),
            _ => rng.usize(..6),
        };
        (edge as u32).wrapping_add_signed([-1, 0, 0, 1][rng.usize(..4)])
    };
    let (stride, shift) = (integer().max(1), integer() as i32);
    let mut table = std::array::from_fn(|index| index as u8);
    match rng.u8(..3) {
        0 => rng.shuffle(&mut table),
        1 => table[rng.usize(..8)] = rng.u8(..8),
        _ => {}
    }
    let lengths = [(); 2].map(|()| if rng.bool() { ROOM } else { rng.usize(1..24) });
    Launch { gene, group, groups, offset, numbers: Numbers { stride, shift, turns, table }, lengths }
}

fn array_named(name: &str) -> Array {
    match name {
        "words" => Array::Words,
        "records" => Array::Records,
        "tile" => Array::Tile,
        _ => panic!("there is no array `{name}`"),
    }
}

/// What a fault's message says.
fn race_in(fault: &Fault) -> Option<Race> {
    let (name, rest) = fault.message.strip_prefix("a race on `")?.split_once('[')?;
    let numbers = |text: &str| -> Option<Vec<usize>> {
        text.split_once(']')?.0.split(", ").map(|number| number.parse().ok()).collect()
    };
    let mut items = rest.split("work-item [").skip(1).map(|text| numbers(text)?.first_chunk().copied());
    Some(Race {
        array: array_named(name),
        element: numbers(rest)?[0],
        items: [items.next()??, items.next()??],
    })
}

#[derive(Debug, Default)]
struct Tally {
    launches: usize,
    /// The launches that race, and those among them that were reported.
    racing: usize,
    found: usize,
    /// The arrays that were written with no race, and those among them that were proved.
    free: usize,
    proved: usize,
}

struct Bench {
    queue: Queue,
    words: Buffer<u32>,
    records: Buffer<genes::Record>,
    sum: Buffer<u32>,
    tally: Tally,
}

impl Bench {
    /// Gives the arrays that are not proved, and the race that is reported.
    fn run(&mut self, launch: Launch) -> (BTreeSet<Array>, Option<Race>) {
        let (Self { queue, words, records, sum, .. }, Launch { gene, numbers, lengths, .. }) = (self, launch);
        let mut grid = Grid::new(launch.global_size()).offset(launch.offset);
        if has_groups(gene) {
            grid = grid.local(launch.group);
        }
        let (mut words, mut records) =
            (words.slice_mut(..lengths[0]).unwrap(), records.slice_mut(..lengths[1]).unwrap());
        let checks = queue
            .remaining_checks(|| Mingle { gene }.run(queue, grid, numbers, &mut words, &mut records, sum));
        let checks = checks.unwrap_or_else(|error| panic!("{launch:?}: {error}"));
        let reported = match queue.finish() {
            Ok(()) => None,
            Err(Error::Fault(fault)) => {
                Some(race_in(&fault).unwrap_or_else(|| panic!("{launch:?}: {fault}")))
            }
            Err(error) => panic!("{launch:?}: {error}"),
        };
        (checks.iter().filter_map(|check| check.may_race_on.as_deref()).map(array_named).collect(), reported)
    }

    fn compare(&mut self, launch: Launch) {
        let (record, (unproved, reported)) = (launch.record(), self.run(launch));
        let racing: BTreeSet<_> = record.races.iter().map(|race| race.array).collect();
        assert!(racing.is_subset(&unproved), "a wrong proof: {launch:?} has {:?}", record.races.first());
        assert!(
            reported.is_none_or(|race| record.races.contains(&race)),
            "a false alarm: {launch:?}, {reported:?}"
        );
        if let (Some(race), None) = (record.races.first(), reported) {
            println!("missed: {launch:?} has {race:?}");
        }
        self.tally.launches += 1;
        self.tally.racing += usize::from(!racing.is_empty());
        self.tally.found += usize::from(reported.is_some());
        for array in record.written.difference(&racing) {
            self.tally.free += 1;
            self.tally.proved += usize::from(!unproved.contains(array));
        }
    }
}

#[test]
fn no_racing_launch_is_proved_and_watching_reports_races_and_nothing_else() {
    // PoCL takes many minutes over these kernels.
    if !offers("quick-barriers", device().info().vendor != Vendor::Pocl) {
        return;
    }
    let queue = queue();
    queue.watch(true);
    let (words, records, sum) =
        (queue.zeros(ROOM).unwrap(), queue.zeros(ROOM).unwrap(), queue.zeros(1).unwrap());
    let mut bench = Bench { queue, words, records, sum, tally: Tally::default() };
    let (genes, launches, shapes) =
        chosen_genes("CL_TEST_RACES").map_or((4..8, 25, 1), |genes| (genes, 1000, 2));
    for seed in genes {
        let (gene, mut rng) = (part::<0>(seed) >> 1, Rng::with_seed(seed));
        // With forced checks the proved arrays are watched too.
        bench.queue.force_checks(seed.is_multiple_of(2));
        let log =
            logs_of(|| (0..launches).for_each(|_| bench.compare(random_launch(gene, shapes, &mut rng))));
        assert!(!log.contains("is not watched"), "{log}");
    }
    let tally = bench.tally;
    println!("{tally:?}");
    assert!(tally.found * 100 >= tally.racing * 99, "{tally:?}");
    assert!(tally.racing * 8 > tally.launches && tally.proved * 3 > tally.free, "{tally:?}");
}
