//! The search, on made-up costs.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::proposals::{MOST_MODELLED, Search, Strategy, modelled};
use super::space::Point;

const STRATEGIES: [Strategy; 2] = [Strategy::Exhaustive, Strategy::Guided];

/// Runs a search with `ahead` proposals outstanding, and returns the points in the order tried.
fn run(
    search: &mut Search,
    evaluations: usize,
    ahead: usize,
    cost: impl Fn(&[usize]) -> Option<f64>,
) -> Vec<Point> {
    let mut tried = Vec::new();
    for done in 0..evaluations {
        while tried.len() < evaluations.min(done + ahead) {
            let Some(point) = search.propose() else { break };
            tried.push(point);
        }
        let Some(point) = tried.get(done) else { break };
        search.record(point, cost(point));
    }
    tried
}

/// Lowest, at 1, where every index is 5.
fn bowl(point: &[usize]) -> Option<f64> {
    Some(1.0 + point.iter().map(|&i| (i as f64 - 5.0).powi(2)).sum::<f64>())
}

#[test]
fn every_valid_point_is_proposed_once() {
    for (strategy, ahead) in STRATEGIES.into_iter().flat_map(|s| [(s, 1), (s, 4)]) {
        let mut search = Search::new(&[7, 1, 7], |p| p[0] <= p[2], 1).strategy(strategy);
        assert_eq!(search.size(), Some(28));
        let tried = run(&mut search, 100, ahead, bowl);
        assert_eq!((tried.len(), tried.iter().collect::<BTreeSet<_>>().len()), (28, 28));
        assert!(tried.iter().all(|p| p[0] <= p[2]));
        assert_eq!(search.best(), Some((&[5, 0, 5][..], 26.0)));
    }
}

#[test]
fn degenerate_spaces_end() {
    for strategy in STRATEGIES {
        let count = |axes: &[usize], valid| {
            run(&mut Search::new(axes, |_| valid, 0).strategy(strategy), 9, 1, bowl).len()
        };
        assert_eq!((count(&[], true), count(&[3, 0], true), count(&[3, 3], false)), (1, 0, 0));
        assert_eq!(count(&[400, 400], false), 0);
    }
}

#[test]
fn failures_and_ties_do_not_stop_the_search() {
    for (cost, best) in [(None, None), (Some(f64::NAN), None), (Some(2.0), Some(2.0))] {
        let mut search = Search::new(&[5, 5], |_| true, 0);
        assert_eq!(run(&mut search, 99, 2, |_| cost).len(), 25);
        assert_eq!(search.best().map(|(_, cost)| cost), best);
    }
}

#[test]
fn the_seed_decides_the_proposals() {
    let tried = |seed| run(&mut Search::new(&[9, 9, 9], |_| true, seed), 15, 2, bowl);
    assert_eq!(tried(3), tried(3));
    assert_ne!(tried(3), tried(4));
}

#[test]
fn guidance_finds_the_best_of_ten_thousand_beside_a_failing_region() {
    for (seed, ahead) in [(0, 1), (1, 4)] {
        let mut search = Search::new(&[10; 4], |_| true, seed);
        run(&mut search, 60, ahead, |p| bowl(p).filter(|_| p[0] + p[1] < 14));
        let (_, cost) = search.best().unwrap();
        assert!(cost <= 2.0, "seed {seed} reached only {cost}");
    }
}

#[test]
fn a_space_too_large_to_count_is_never_walked() {
    for strategy in STRATEGIES {
        let asked = Cell::new(0);
        let is_valid = |p: &[usize]| {
            asked.set(asked.get() + 1);
            p[19] % 2 == 1
        };
        let mut search = Search::new(&[10; 20], is_valid, 0).strategy(strategy);
        assert_eq!(search.size(), None);
        let tried = run(&mut search, 27, 1, bowl);
        assert_eq!(tried.iter().filter(|p| p[19] % 2 == 1).collect::<BTreeSet<_>>().len(), 27);
        assert!(asked.get() < 100_000);
    }
}

#[test]
fn a_very_long_axis_is_never_listed() {
    let mut search = Search::new(&[usize::MAX / 2], |_| true, 0);
    assert_eq!(run(&mut search, 10, 1, bowl).len(), 10);
}

#[test]
fn recorded_points_are_never_proposed() {
    let mut search = Search::new(&[4], |p| p[0] != 1, 0).strategy(Strategy::Exhaustive);
    search.record(&[0], Some(0.5));
    search.record(&[0], Some(30.0));
    for outside in [&[1][..], &[4], &[0, 0]] {
        search.record(outside, Some(0.0));
    }
    assert_eq!(run(&mut search, 9, 1, bowl), [[2], [3]]);
    assert_eq!(search.best(), Some((&[3][..], 5.0)));
}

#[test]
fn a_long_search_models_its_best_results_and_a_spread_of_the_rest() {
    let results: Vec<_> = (0..1000).rev().map(|i| (vec![i], i as f64)).collect();
    let (_, costs) = modelled(&results);
    assert_eq!((costs.len(), costs[0], costs[95]), (MOST_MODELLED, 0.0, 95.0));
    assert!(costs[MOST_MODELLED - 1] > 980.0);
}
