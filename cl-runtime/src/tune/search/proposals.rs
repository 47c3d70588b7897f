//! Chooses which points of a space to try next. It knows nothing of kernels or devices.

use std::collections::BTreeSet;
use std::fmt;

use fastrand::Rng;

use super::model::{self, Model, Similarity};
use super::space::{Point, Space};

/// Random points that compete for each guided proposal.
const RANDOM_CANDIDATES: usize = 256;
/// How many of the best points have their neighbours compete too, and how many candidates are
/// then improved axis by axis.
const STARTS: usize = 4;
/// The model costs the cube of the points in it, so a long search keeps only this many.
pub(super) const MOST_MODELLED: usize = 192;
/// Results between two refinements of the model's settings.
const REFINE_EVERY: usize = 4;
/// Draws after which a space too large to list counts as used up.
const MOST_DRAWS: usize = 1 << 20;

/// The order in which a [`Search`] goes through its space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Every valid point, in counting order.
    Exhaustive,
    /// A few random points, then those that a model of the results so far finds most promising.
    Guided,
}

/// A search for the lowest cost over a grid of choices.
///
/// A point holds one value index for each axis. The search proposes points and the caller records
/// their costs, so any cost function will do. No point is proposed twice, and the same seed and
/// calls give the same proposals.
///
/// ```
/// use cl_runtime::tune::Search;
///
/// let mut search = Search::new(&[40, 40], |point| point[0] >= point[1], 7);
/// for _ in 0..50 {
///     let Some(point) = search.propose() else { break };
///     let cost = (point[0] as f64 - 30.0).hypot(point[1] as f64 - 12.0);
///     search.record(&point, Some(cost));
/// }
/// assert_eq!(search.best(), Some((&[30, 12][..], 0.0)));
/// ```
pub struct Search<'a> {
    space: Space<'a>,
    strategy: Strategy,
    rng: Rng,
    /// Every point proposed or recorded.
    taken: BTreeSet<Point>,
    /// Proposed, and not yet recorded.
    pending: Vec<Point>,
    /// In the order recorded. A failure costs infinity.
    results: Vec<(Point, f64)>,
    /// How far the walk in counting order has come.
    cursor: Option<Point>,
    similarity: Similarity,
    refined_at: usize,
}

impl<'a> Search<'a> {
    /// Starts a guided search over axes of the given lengths, among the points that `is_valid` accepts.
    ///
    /// It does best where neighbouring indices stand for similar values.
    pub fn new(axes: &[usize], is_valid: impl Fn(&[usize]) -> bool + 'a, seed: u64) -> Self {
        Self {
            space: Space::new(axes, is_valid),
            strategy: Strategy::Guided,
            rng: Rng::with_seed(seed),
            taken: BTreeSet::new(),
            pending: Vec::new(),
            results: Vec::new(),
            cursor: None,
            similarity: Similarity::new(axes),
            refined_at: 0,
        }
    }

    /// Changes the order of the proposals from here on.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// The number of valid points, unless the space is too large to count.
    pub fn size(&self) -> Option<usize> {
        self.space.size()
    }

    /// The next point to try, or `None` when none is left.
    ///
    /// Several may be outstanding at once, so that some are prepared while another is measured.
    pub fn propose(&mut self) -> Option<Vec<usize>> {
        let point = match self.strategy {
            Strategy::Exhaustive => self.next_in_order(),
            Strategy::Guided => self.most_promising().or_else(|| self.any_new()),
        }?;
        self.taken.insert(point.clone());
        self.pending.push(point.clone());
        Some(point)
    }

    /// Records a point's cost, or `None` (or NaN) if it failed.
    ///
    /// The point need not have been proposed: recording earlier results resumes a search. A second
    /// cost for a point replaces the first. Points outside the space are ignored.
    pub fn record(&mut self, point: &[usize], cost: Option<f64>) {
        if !self.space.contains(point) {
            return;
        }
        let was_pending =
            self.pending.iter().position(|p| p == point).map(|at| self.pending.remove(at)).is_some();
        if !self.taken.insert(point.to_vec()) && !was_pending {
            self.results.retain(|(known, _)| known != point);
        }
        self.results.push((point.to_vec(), cost.filter(|cost| !cost.is_nan()).unwrap_or(f64::INFINITY)));
    }

    /// The point with the lowest cost so far, and that cost.
    pub fn best(&self) -> Option<(&[usize], f64)> {
        let (point, cost) = self.results.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        (*cost < f64::INFINITY).then_some((point, *cost))
    }

    fn next_in_order(&mut self) -> Option<Point> {
        loop {
            let point = self.space.after(self.cursor.as_deref())?;
            self.cursor = Some(point.clone());
            if !self.taken.contains(&point) {
                return Some(point);
            }
        }
    }

    fn any_new(&mut self) -> Option<Point> {
        let is_listed = self.size().is_some();
        let draws = if is_listed { RANDOM_CANDIDATES } else { MOST_DRAWS };
        let is_new = |point: &Point| !self.taken.contains(point);
        let drawn = (0..draws).find_map(|_| self.space.draw(&mut self.rng).filter(is_new));
        if is_listed {
            return drawn.or_else(|| self.next_in_order());
        }
        // Where valid points are too rare to draw, they tend to lie next to each other.
        drawn.or_else(|| self.taken.iter().find_map(|point| self.space.neighbours(point).find(is_new)))
    }

    /// The point with the highest expected improvement, once there is enough to build a model on.
    fn most_promising(&mut self) -> Option<Point> {
        let choices = self.space.axes().iter().filter(|&&len| len > 1).count();
        if self.results.len() < (2 * choices).clamp(4, 24) || self.best().is_none() {
            return None;
        }
        let (points, costs) = modelled(&self.results);
        let ranks = model::ranks(&costs);
        if self.results.len() >= self.refined_at + REFINE_EVERY.max(self.results.len() / 16) {
            self.similarity.refine(&points, &ranks);
            self.refined_at = self.results.len();
        }
        let mut model = Model::new(&self.similarity, &points, &ranks);
        self.pending.iter().for_each(|point| model.suppose(point));

        let mut rated = BTreeSet::new();
        let mut rate = |point: Point| {
            let is_new = !self.taken.contains(&point) && rated.insert(point.clone());
            is_new.then(|| (model.expected_improvement(&point), point))
        };
        let draws = (0..64 * RANDOM_CANDIDATES).filter_map(|_| self.space.draw(&mut self.rng));
        let nearby = points.iter().take(STARTS).flat_map(|point| self.space.neighbours(point));
        let mut candidates: Vec<_> =
            draws.take(RANDOM_CANDIDATES).chain(nearby).filter_map(&mut rate).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));

        let by_promise = |a: &(f64, Point), b: &(f64, Point)| a.0.total_cmp(&b.0);
        let climb = |mut here: (f64, Point)| loop {
            let step = self.space.neighbours(&here.1).filter_map(&mut rate).max_by(by_promise);
            match step {
                Some(step) if step.0 > here.0 => here = step,
                _ => break here,
            }
        };
        candidates.into_iter().take(STARTS).map(climb).max_by(by_promise).map(|(_, point)| point)
    }
}

/// The results that the model is built on, best first: all of them, or else the best and an even
/// spread of the rest.
pub(super) fn modelled(results: &[(Point, f64)]) -> (Vec<&Point>, Vec<f64>) {
    let mut sorted: Vec<_> = results.iter().map(|(point, cost)| (point, *cost)).collect();
    sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
    if sorted.len() > MOST_MODELLED {
        let half = MOST_MODELLED / 2;
        let rest = sorted.split_off(half);
        sorted.extend((0..half).map(|i| rest[i * rest.len() / half]));
    }
    sorted.into_iter().unzip()
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("axes", &self.space.axes())
            .field("strategy", &self.strategy)
            .field("recorded", &self.results.len())
            .field("best", &self.best())
            .finish_non_exhaustive()
    }
}
