//! A Gaussian process that predicts a point's rank among the costs seen so far.
//!
//! Ranks, unlike times, have no outliers, and they give failures a natural place: last.

use super::cholesky::{Cholesky, dot};
use super::space::Point;

/// The squared distance that any change on an axis adds, before the data adjust it. Speed is not
/// smooth in a tile size (divisibility, occupancy steps), so next-door values may differ too.
const JUMP: f64 = 0.1;
/// The share of the variance that is put down to noise, before the data adjust it.
const NOISE: f64 = 0.01;

/// How alike the model expects two points' ranks to be.
#[derive(Clone)]
pub(super) struct Similarity {
    /// Logarithms of factors on the prior: a slope and a jump for each axis, then one for the noise.
    adjustments: Vec<f64>,
    axes: Vec<usize>,
    /// For each axis, its slope and its jump.
    factors: Vec<(f64, f64)>,
}

impl Similarity {
    pub fn new(axes: &[usize]) -> Self {
        Self::adjusted(axes, vec![0.0; 2 * axes.len() + 1])
    }

    fn adjusted(axes: &[usize], adjustments: Vec<f64>) -> Self {
        let factors = adjustments.chunks_exact(2).map(|logs| (logs[0].exp(), JUMP * logs[1].exp()));
        Self { factors: factors.collect(), adjustments, axes: axes.to_vec() }
    }

    /// The squared distance that a difference of so many indices on one axis adds.
    fn distance(&self, axis: usize, steps: usize) -> f64 {
        let ((slope, jump), share) = (self.factors[axis], steps as f64 / self.axes[axis] as f64);
        if steps == 0 { 0.0 } else { slope * (share * share) + jump }
    }

    fn noise(&self) -> f64 {
        NOISE * self.adjustments[2 * self.axes.len()].exp()
    }

    fn between(&self, a: &[usize], b: &[usize]) -> f64 {
        let steps = a.iter().zip(b).map(|(a, b)| a.abs_diff(*b));
        let squared: f64 = steps.enumerate().map(|(axis, steps)| self.distance(axis, steps)).sum();
        // The Matérn 3/2 kernel.
        let r = (3.0 * squared).sqrt();
        (1.0 + r) * (-r).exp()
    }

    /// One round of coordinate ascent towards the settings that best explain `ranks`.
    pub fn refine(&mut self, points: &[&Point], ranks: &[f64]) {
        let plausibility = |similarity: &Self| {
            let prior = -0.5 * dot(&similarity.adjustments, &similarity.adjustments);
            Model::new(similarity, points, ranks).log_likelihood() + prior
        };
        let mut best = plausibility(self);
        for setting in 0..self.adjustments.len() {
            for step in [0.7, -0.7] {
                let mut adjustments = self.adjustments.clone();
                adjustments[setting] += step;
                let trial = Self::adjusted(&self.axes, adjustments);
                let value = plausibility(&trial);
                if value > best {
                    (*self, best) = (trial, value);
                    break;
                }
            }
        }
    }
}

/// The process, given the ranks of some points.
pub(super) struct Model<'a> {
    similarity: &'a Similarity,
    points: Vec<&'a Point>,
    factor: Cholesky,
    /// The ranks less their mean, solved through `factor`.
    residuals: Vec<f64>,
    mean: f64,
    variance: f64,
    /// The rank to beat.
    lowest: f64,
}

impl<'a> Model<'a> {
    pub fn new(similarity: &'a Similarity, points: &[&'a Point], ranks: &[f64]) -> Self {
        let mut model = Self {
            similarity,
            points: Vec::new(),
            factor: Cholesky::default(),
            residuals: ranks.to_vec(),
            mean: 0.0,
            variance: 0.0,
            lowest: ranks.iter().copied().fold(f64::INFINITY, f64::min),
        };
        points.iter().for_each(|point| model.add(point));

        // The least-squares mean counts a cluster of good points little more than a single one.
        let mut ones = vec![1.0; ranks.len()];
        model.factor.solve(&mut ones);
        model.factor.solve(&mut model.residuals);
        model.mean = dot(&ones, &model.residuals) / dot(&ones, &ones);
        for (residual, one) in model.residuals.iter_mut().zip(ones) {
            *residual -= model.mean * one;
        }
        model.variance = (dot(&model.residuals, &model.residuals) / ranks.len() as f64).max(1e-12);
        model
    }

    /// Supposes that a point still being measured turns out as predicted, which steers the next
    /// proposal away from it.
    pub fn suppose(&mut self, point: &'a Point) {
        self.lowest = self.lowest.min(self.predict(point).0);
        self.add(point);
        self.residuals.push(0.0);
    }

    /// By how much `point` can be expected to beat the lowest rank.
    pub fn expected_improvement(&self, point: &[usize]) -> f64 {
        let (mean, deviation) = self.predict(point);
        let z = (self.lowest - mean) / deviation;
        // A logistic curve in place of the normal one has this closed form, and no cancellation
        // far out in the tail.
        let softplus = |x: f64| x.max(0.0) + (-x.abs()).exp().ln_1p();
        deviation * softplus(1.7 * z) / 1.7
    }

    fn predict(&self, point: &[usize]) -> (f64, f64) {
        let mut weights = self.similarities(point);
        self.factor.solve(&mut weights);
        let unexplained = (1.0 - dot(&weights, &weights)).max(1e-12);
        (self.mean + dot(&weights, &self.residuals), (self.variance * unexplained).sqrt())
    }

    fn add(&mut self, point: &'a Point) {
        self.factor.push(self.similarities(point), 1.0 + self.similarity.noise());
        self.points.push(point);
    }

    fn similarities(&self, point: &[usize]) -> Vec<f64> {
        self.points.iter().map(|known| self.similarity.between(point, known)).collect()
    }

    fn log_likelihood(&self) -> f64 {
        -0.5 * (self.points.len() as f64 * self.variance.ln() + self.factor.log_determinant())
    }
}

/// Each cost's place between 0 and 1. Equal costs, and so all failures, share one. The square root
/// spreads out the best places, whose order matters most.
pub(super) fn ranks(costs: &[f64]) -> Vec<f64> {
    let mut sorted = costs.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |cost: &f64| {
        let (below, up_to) = (sorted.partition_point(|c| c < cost), sorted.partition_point(|c| c <= cost));
        ((below + up_to) as f64 / (2 * costs.len()) as f64).sqrt()
    };
    costs.iter().map(rank).collect()
}
