//! A small sample of a large space, in which every pair of values appears.
//!
//! It is greedy: for the first pair that no point has yet, it takes the valid point that has the most new
//! pairs. The seed is fixed, so a test goes through the same variants on every run. Points are made as they
//! are asked for.

use std::collections::HashSet;

use fastrand::Rng;

/// How many valid points with the wanted pair are weighed against each other.
const CANDIDATES: usize = 30;
/// How many points are tried before a pair counts as invalid.
const MOST_TRIES: usize = 20_000;

/// For each axis, the index of one of its values.
type Point = Vec<usize>;

/// Values on two axes, each as `(axis, index)`.
type Pair = [(usize, usize); 2];

/// Valid points that between them have every pair of values that any valid point was found to have.
pub(super) fn covering_points<'a>(
    sizes: Vec<usize>,
    is_valid: impl Fn(&[usize]) -> bool + 'a,
) -> Box<dyn Iterator<Item = Point> + 'a> {
    if sizes.len() < 2 {
        let all = (0..sizes.iter().product()).map(move |index| nth_point(&sizes, index));
        return Box::new(all.filter(move |point| is_valid(point)));
    }
    let (mut covered, mut random) = (HashSet::new(), Rng::with_seed(0));
    Box::new(all_pairs(sizes.clone()).filter_map(move |pair| {
        if covered.contains(&pair) {
            return None;
        }
        let new_pairs = |point: &Point| pairs_of(point).filter(|pair| !covered.contains(pair)).count();
        let valid = points_with(pair, &sizes, &mut random).filter(|point| is_valid(point));
        let best = valid.take(CANDIDATES).max_by_key(new_pairs)?;
        covered.extend(pairs_of(&best));
        Some(best)
    }))
}

fn axis_pairs(axes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..axes).flat_map(move |a| (a + 1..axes).map(move |b| (a, b)))
}

fn all_pairs(sizes: Vec<usize>) -> impl Iterator<Item = Pair> {
    axis_pairs(sizes.len()).flat_map(move |(a, b)| {
        let second_size = sizes[b];
        (0..sizes[a]).flat_map(move |x| (0..second_size).map(move |y| [(a, x), (b, y)]))
    })
}

fn pairs_of(point: &[usize]) -> impl Iterator<Item = Pair> {
    axis_pairs(point.len()).map(|(a, b)| [(a, point[a]), (b, point[b])])
}

/// Points that have `pair`, in random order. A small space is walked whole, so that no rare valid point is
/// missed.
fn points_with(pair: Pair, sizes: &[usize], random: &mut Rng) -> impl Iterator<Item = Point> {
    let mut free = sizes.to_vec();
    pair.iter().for_each(|&(axis, _)| free[axis] = 1);
    let count = free.iter().copied().fold(1, usize::saturating_mul);
    let mut order: Vec<usize> = (0..count.min(MOST_TRIES)).collect();
    random.shuffle(&mut order);
    order.into_iter().map(move |index| {
        let mut point = match count <= MOST_TRIES {
            true => nth_point(&free, index),
            false => free.iter().map(|size| random.usize(..*size)).collect(),
        };
        pair.iter().for_each(|&(axis, value)| point[axis] = value);
        point
    })
}

/// The point at `index`, with the first axis changing fastest.
fn nth_point(sizes: &[usize], mut index: usize) -> Point {
    let mut point = Vec::new();
    for size in sizes {
        point.push(index % size);
        index /= size;
    }
    point
}
