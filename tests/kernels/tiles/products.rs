//! Products of arrays, at every kind of edge.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{device, has, offers, queue};

kernel_variant! {
    struct Product {
        items: usize = 32,
        transposes_b: bool = false,
        allows_tf32: bool = false,
        depth: usize = 16,
        stages: usize = 2,
    }
}

#[device]
impl Product {
    /// Adds the product to what `c` holds.
    #[kernel]
    #[work_group(self.items)]
    fn add<T: Factor, const ROWS: usize, const COLUMNS: usize>(
        &self,
        a: NdSlice<T, 2>,
        b: NdSlice<T, 2>,
        c: NdSliceMut<T, 2>,
    ) {
        let options = ProductOptions {
            transposes_b: self.transposes_b,
            allows_tf32: self.allows_tf32,
            depth: self.depth,
            stages: self.stages,
        };
        let mut sums = Tile::<T, ROWS, COLUMNS>::load(c.view()).map(|x| x.to_sum());
        sums.add_product(a, b, options);
        sums.map(|sum| T::from_sum(sum)).store(c);
    }
}

/// A window of small whole numbers, whose sums are exact, in an array that is otherwise NaNs.
struct Framed<T> {
    sides: [usize; 2],
    left: usize,
    width: usize,
    elements: Vec<T>,
}

impl<T: Factor> Framed<T> {
    fn new(random: &mut fastrand::Rng, sides @ [rows, columns]: [usize; 2], is_aligned: bool) -> Self {
        let (left, width) = if is_aligned { (8, columns.next_multiple_of(8) + 16) } else { (1, columns + 2) };
        let mut elements = vec![T::from_sum(Real::from_f64(f64::NAN)); (rows + 1) * width];
        for row in elements.chunks_mut(width).take(rows) {
            row[left..left + columns].fill_with(|| T::from_sum(Real::from_f64(random.i32(-2..=2).into())));
        }
        Self { sides, left, width, elements }
    }

    fn upload(&self, queue: &Queue) -> Result<NdBuffer<T, 2>> {
        queue.upload(&self.elements)?.into_shape([self.sides[0] + 1, self.width])
    }

    fn window(&self) -> [std::ops::Range<usize>; 2] {
        [0..self.sides[0], self.left..self.left + self.sides[1]]
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        self.elements[row * self.width + self.left + column].to_sum().to_f64()
    }
}

fn check<T: Factor, const ROWS: usize, const COLUMNS: usize>(variant: Product) -> Result<()> {
    let (queue, mut random, depth) = (queue(), fastrand::Rng::with_seed(2), variant.depth);
    let cases = [
        ([ROWS + 3, COLUMNS + 8, (variant.stages + 1) * depth * variant.items.div_ceil(2 * ROWS)], true),
        ([ROWS - 3, COLUMNS - 3, depth + 5], true),
        ([ROWS, COLUMNS - 8, 1], true),
        ([ROWS - 1, COLUMNS + 1, 2 * depth + 1], false),
        ([3, 5, 0], false),
    ];
    for ([m, n, k], is_aligned) in cases {
        let sides = [[m, k], if variant.transposes_b { [n, k] } else { [k, n] }, [m, n]];
        let [a, b, mut c] = sides.map(|sides| Framed::<T>::new(&mut random, sides, is_aligned));
        let (all_of_a, all_of_b, mut out) = (a.upload(&queue)?, b.upload(&queue)?, c.upload(&queue)?);
        let (of_a, of_b) = (all_of_a.window(a.window())?, all_of_b.window(b.window())?);
        variant.add::<T, ROWS, COLUMNS>(
            &queue,
            variant.items,
            &of_a,
            &of_b,
            &mut out.window_mut(c.window())?,
        )?;

        for (y, x) in (0..m.min(ROWS)).flat_map(|y| (0..n.min(COLUMNS)).map(move |x| (y, x))) {
            let in_b = |i| if variant.transposes_b { b.at(x, i) } else { b.at(i, x) };
            let sum = c.at(y, x) + (0..k).map(|i| a.at(y, i) * in_b(i)).sum::<f64>();
            c.elements[y * c.width + c.left + x] = T::from_sum(Real::from_f64(sum));
        }
        for (place, (found, expected)) in queue.download(out.flat())?.iter().zip(&c.elements).enumerate() {
            let [found, expected] = [found, expected].map(|x| x.to_sum().to_f64());
            let is_right = found == expected || found.is_nan() && expected.is_nan();
            assert!(is_right, "{variant}, {m} x {n} x {k}: {found} and not {expected} at {place}");
        }
    }
    Ok(())
}

#[test]
fn each_type_is_right_at_every_edge() -> Result<()> {
    check::<f16, 32, 16>(Product::default())?;
    check::<bf16, 32, 48>(Product { items: 64, transposes_b: true, stages: 3, ..Product::default() })?;
    check::<f32, 5, 9>(Product { items: 1, ..Product::default() })?;
    // Three teams, of which the last has nothing to do in some steps.
    check::<f32, 16, 16>(Product { items: 96, depth: 8, ..Product::default() })?;
    if has("fp64") {
        check::<f64, 16, 16>(Product { stages: 1, ..Product::default() })?;
    }
    Ok(())
}

#[test]
fn every_form_of_the_matrix_units_is_right() -> Result<()> {
    if !offers("matrix-units", device().info().matrix_units().is_some()) {
        return Ok(());
    }
    let wide = Product { items: 128, depth: 64, ..Product::default() };
    check::<f16, 128, 64>(Product { stages: 3, ..wide })?;
    check::<bf16, 64, 128>(Product { transposes_b: true, depth: 128, stages: 1, ..wide })?;
    check::<f16, 128, 192>(Product { items: 256, transposes_b: true, ..wide })?;
    check::<f16, 32, 32>(Product { items: 256, stages: 3, ..wide })?;
    check::<f32, 16, 32>(Product::default())?;
    check::<f32, 16, 32>(Product { allows_tf32: true, ..Product::default() })?;
    check::<f64, 32, 16>(Product { transposes_b: true, ..Product::default() })
}

#[test]
fn singles_are_rounded_to_tf32_only_if_that_is_allowed() -> Result<()> {
    let queue = queue();
    let one = |value: f32| queue.upload(&[value])?.into_shape([1, 1]);
    for allows_tf32 in [false, true] {
        // It needs 12 bits of fraction, and is nearer to the TF32 above it than to the one below.
        let (variant, mut c) = (Product { allows_tf32, ..Product::default() }, one(0.0)?);
        variant.add::<f32, 16, 16>(&queue, variant.items, &one(4099.0)?, &one(1.0)?, &mut c)?;
        let is_rounded = allows_tf32 && device().info().matrix_units().is_some();
        assert_eq!(queue.download(c.flat())?, [if is_rounded { 4100.0 } else { 4099.0 }]);
    }
    Ok(())
}
