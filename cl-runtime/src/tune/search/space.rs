//! The points of a search space, found without listing a large one.

use fastrand::Rng;

/// A value index for each axis.
pub(super) type Point = Vec<usize>;

type Validity<'a> = Box<dyn Fn(&[usize]) -> bool + 'a>;

/// Spaces with more combinations than this are sampled instead of listed.
const MOST_LISTED: usize = 1 << 17;

pub(super) struct Space<'a> {
    axes: Vec<usize>,
    is_valid: Validity<'a>,
    /// The numbers of all valid points, ascending, if the space is small enough.
    listed: Option<Vec<u32>>,
}

impl<'a> Space<'a> {
    pub fn new(axes: &[usize], is_valid: impl Fn(&[usize]) -> bool + 'a) -> Self {
        let mut space = Self { axes: axes.to_vec(), is_valid: Box::new(is_valid), listed: None };
        let combinations = axes.iter().fold(1, |count: usize, &len| count.saturating_mul(len));
        if combinations <= MOST_LISTED {
            let numbers = 0..combinations as u32;
            space.listed = Some(numbers.filter(|&n| (space.is_valid)(&space.point(n))).collect());
        }
        space
    }

    pub fn axes(&self) -> &[usize] {
        &self.axes
    }

    /// The number of valid points, if they were counted.
    pub fn size(&self) -> Option<usize> {
        self.listed.as_ref().map(Vec::len)
    }

    pub fn contains(&self, point: &[usize]) -> bool {
        if point.len() != self.axes.len() || point.iter().zip(&self.axes).any(|(i, len)| i >= len) {
            return false;
        }
        match &self.listed {
            Some(listed) => listed.binary_search(&self.number(point)).is_ok(),
            None => (self.is_valid)(point),
        }
    }

    /// One attempt to draw a valid point. All are equally likely.
    pub fn draw(&self, rng: &mut Rng) -> Option<Point> {
        // `Rng::usize` would give 32-bit hosts another sequence.
        let mut below = |len: usize| rng.u64(..len as u64) as usize;
        match &self.listed {
            Some(listed) if listed.is_empty() => None,
            Some(listed) => Some(self.point(listed[below(listed.len())])),
            None => {
                let point: Point = self.axes.iter().map(|&len| below(len)).collect();
                (self.is_valid)(&point).then_some(point)
            }
        }
    }

    /// The valid points that differ from `centre` on one axis.
    pub fn neighbours<'s>(&'s self, centre: &'s [usize]) -> impl Iterator<Item = Point> + 's {
        // On a very long axis, the values nearby and ever longer jumps stand for the rest.
        let distances = || (1..16).chain((4..usize::BITS).map(|power| 1usize << power));
        let moves = self.axes.iter().zip(centre).enumerate().flat_map(move |(axis, (&len, &from))| {
            let below = distances().rev().filter_map(move |distance| from.checked_sub(distance));
            let above = distances().filter_map(move |distance| from.checked_add(distance));
            below.chain(above).filter(move |to| *to < len).map(move |to| (axis, to))
        });
        moves
            .map(|(axis, to)| {
                let mut point = centre.to_vec();
                point[axis] = to;
                point
            })
            .filter(|point| self.contains(point))
    }

    /// The valid point after `previous` in counting order, or the first one.
    pub fn after(&self, previous: Option<&[usize]>) -> Option<Point> {
        if let Some(listed) = &self.listed {
            let passed = previous.map(|point| self.number(point));
            let next = listed.partition_point(|&number| Some(number) <= passed);
            return listed.get(next).map(|&number| self.point(number));
        }
        let mut point = previous.map_or_else(|| vec![0; self.axes.len()], <[usize]>::to_vec);
        if previous.is_none() && (self.is_valid)(&point) {
            return Some(point);
        }
        loop {
            let axis = (0..point.len()).rfind(|&axis| point[axis] + 1 < self.axes[axis])?;
            point[axis] += 1;
            point[axis + 1..].fill(0);
            if (self.is_valid)(&point) {
                return Some(point);
            }
        }
    }

    fn point(&self, number: u32) -> Point {
        let mut rest = number as usize;
        let mut point = vec![0; self.axes.len()];
        for (index, len) in point.iter_mut().zip(&self.axes).rev() {
            (*index, rest) = (rest % len, rest / len);
        }
        point
    }

    fn number(&self, point: &[usize]) -> u32 {
        point.iter().zip(&self.axes).fold(0, |number, (index, len)| number * len + index) as u32
    }
}
