//! A small sample of a large space, in which every pair of values appears.

/// How many points with the wanted pair are weighed, and how many are tried before the pair counts as invalid.
const CANDIDATES: usize = 30;
const MOST_TRIES: usize = 20_000;

/// Valid points that between them have every pair of values that any valid point was found to have.
pub(super) fn covering_points(sizes: &[usize], is_valid: impl Fn(&[usize]) -> bool) -> Vec<Vec<usize>> {
    if sizes.len() < 2 {
        let points =
            sizes.first().map_or(vec![Vec::new()], |size| (0..*size).map(|value| vec![value]).collect());
        return points.into_iter().filter(|point| is_valid(point)).collect();
    }
    let axis_pairs: Vec<(usize, usize)> =
        (0..sizes.len()).flat_map(|a| (a + 1..sizes.len()).map(move |b| (a, b))).collect();
    let pairs_of =
        |point: &[usize]| axis_pairs.iter().map(|&(a, b)| [a, b, point[a], point[b]]).collect::<Vec<_>>();
    let mut uncovered: std::collections::BTreeSet<[usize; 4]> = axis_pairs
        .iter()
        .flat_map(|&(a, b)| (0..sizes[a]).flat_map(move |x| (0..sizes[b]).map(move |y| [a, b, x, y])))
        .collect();
    let (mut random, mut points) = (fastrand::Rng::with_seed(0), Vec::new());
    while let Some(&[a, b, x, y]) = uncovered.first() {
        let mut free = sizes.to_vec();
        (free[a], free[b]) = (1, 1);
        let completions = free.iter().fold(1usize, |count, size| count.saturating_mul(*size));
        // A small space is walked whole, so that no rare valid point is missed.
        let mut order: Vec<usize> = (0..completions.min(MOST_TRIES)).collect();
        random.shuffle(&mut order);
        let tries = order.into_iter().map(|mut index| {
            let mut digit = |size: &usize| match completions <= MOST_TRIES {
                true => {
                    let digit = index % size;
                    index /= size;
                    digit
                }
                false => random.usize(..*size),
            };
            let mut point: Vec<usize> = free.iter().map(&mut digit).collect();
            (point[a], point[b]) = (x, y);
            point
        });
        let gain =
            |point: &Vec<usize>| pairs_of(point).iter().filter(|pair| uncovered.contains(*pair)).count();
        let best = tries.filter(|point| is_valid(point)).take(CANDIDATES).max_by_key(gain);
        uncovered.pop_first();
        best.iter().flat_map(|point| pairs_of(point)).for_each(|pair| _ = uncovered.remove(&pair));
        points.extend(best);
    }
    points
}
