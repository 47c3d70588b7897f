//! Generics, traits, operators and closures.

use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg};

use cl_runtime::prelude::*;

use self::elsewhere::{tripled, tripled as renamed};

agree!(across_modules generic_functions traits extension_traits operators indexing closures);

mod elsewhere {
    use cl_runtime::prelude::*;

    #[device]
    pub const fn tripled(x: u32) -> u32 {
        3 * x
    }
}

#[device]
fn across_modules(x: u32) -> u32 {
    tripled(x) + renamed(x + 1) + elsewhere::tripled(2) + std::cmp::min(x, 4)
}

#[device]
fn doubled<T: Add<Output = T> + Copy>(value: T) -> T {
    value + value
}

#[device]
fn largest<T: PartialOrd + Copy, const N: usize>(items: [T; N]) -> T {
    let mut best = items[0];
    for item in items {
        if item > best {
            best = item;
        }
    }
    best
}

#[device]
fn halved<R: Real>(value: R) -> R {
    value * R::from_f64(0.5) + R::ZERO
}

#[device]
fn generic_functions(x: u32) -> u32 {
    let complex = doubled(Complex { re: x as i32, im: 1 });
    doubled(x)
        + doubled::<u8>(x as u8 % 100) as u32
        + largest([3, x, 5])
        + halved(x as f32) as u32
        + complex.re as u32
}

#[device]
trait Combine {
    const START: u32;
    type Weight: Into<u32>;

    fn weight(&self) -> Self::Weight;
    fn combine(a: u32, b: u32) -> u32;

    fn over(&self, items: &[u32]) -> u32 {
        items.iter().fold(Self::START, |so_far, item| Self::combine(so_far, *item))
    }
}

#[device]
struct Sum(u8);

#[device]
struct Largest;

#[device]
impl Combine for Sum {
    const START: u32 = 0;
    type Weight = u8;

    fn weight(&self) -> u8 {
        self.0
    }

    fn combine(a: u32, b: u32) -> u32 {
        a + b
    }
}

#[device]
impl Combine for Largest {
    const START: u32 = 4;
    type Weight = u16;

    fn weight(&self) -> u16 {
        2
    }

    fn combine(a: u32, b: u32) -> u32 {
        a.max(b)
    }

    fn over(&self, items: &[u32]) -> u32 {
        Self::combine(items[0], Self::START)
    }
}

#[device]
fn through(how: &impl Combine, x: u32) -> u32 {
    how.over(&[x, 2, 9])
}

#[device]
fn traits(x: u32) -> u32 {
    let by_path = <Sum as Combine>::combine(x, 1) + Largest::combine(x, 7) + Combine::over(&Sum(0), &[x]);
    through(&Sum(1), x) * u32::from(Sum(3).weight()) + through(&Largest, x) + by_path
}

/// It has the names of std's own methods, which come first.
#[device]
trait Float: Copy + Mul<Output = Self> {
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
}

#[device]
impl Float for f32 {
    fn sqrt(self) -> Self {
        self.sqrt() + 1.0
    }

    fn abs(self) -> Self {
        f32::abs(self)
    }
}

#[device]
fn root_of_square<F: Float>(value: F) -> F {
    (value * value).abs().sqrt()
}

#[device]
fn extension_traits(x: u32) -> u32 {
    let value = (x % 1000) as f32;
    (root_of_square(value) + value.sqrt()) as u32
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Complex {
    re: i32,
    im: i32,
}

#[device]
impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

#[device]
impl Mul<&Complex> for i32 {
    type Output = Complex;

    fn mul(self, other: &Complex) -> Complex {
        Complex { re: self * other.re, im: self * other.im }
    }
}

#[device]
impl Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        -1 * &self
    }
}

#[device]
impl AddAssign<i32> for Complex {
    fn add_assign(&mut self, other: i32) {
        self.re += other;
    }
}

#[device]
impl From<u32> for Complex {
    fn from(re: u32) -> Self {
        Self { re: re as i32, im: 2 }
    }
}

#[device]
impl PartialEq for Complex {
    fn eq(&self, other: &Self) -> bool {
        self.re % 2 == other.re % 2
    }
}

#[device]
impl PartialOrd for Complex {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        (self.re != 3).then(|| self.re.abs().cmp(&other.re.abs()))
    }
}

#[device]
fn operators(x: u32) -> u32 {
    let (a, b): (Complex, Complex) = (x.into(), Complex::from(5));
    let mut c = 3 * &a + -b;
    c += 20;
    (c.re + c.im) as u32 * 8 + u32::from(a != b) + 2 * u32::from(a < b) + 4 * u32::from(&a >= &b)
}

#[device]
struct Grid2<const W: usize>([u32; 6]);

#[device]
impl<const W: usize> Index<(usize, usize)> for Grid2<W> {
    type Output = u32;

    fn index(&self, (row, column): (usize, usize)) -> &u32 {
        &self.0[row * W + column]
    }
}

#[device]
impl<const W: usize> IndexMut<(usize, usize)> for Grid2<W> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut Self::Output {
        &mut self.0[row * W + column]
    }
}

#[device]
fn indexing(x: u32) -> u32 {
    let mut grid = Grid2::<3>([1; 6]);
    grid[(x as usize % 2, 2)] = x;
    grid[(1, x as usize % 3)] += 5;
    grid[(0, 2)] + 2 * grid[(1, 2)]
}

#[device]
fn twice(mut step: impl FnMut(u32) -> u32, start: u32) -> u32 {
    let first = step(start);
    step(first)
}

#[device]
fn closures(x: u32) -> u32 {
    let (mut calls, mut base) = (0, x);
    let add_base = move |value: u32| value + base;
    base += 1;
    let counted = twice(
        |value| {
            calls += 1;
            if value > 50 {
                return value / 2;
            }
            add_base(value)
        },
        3,
    );
    let mut total = 0;
    let mut running = move || {
        total += base;
        total
    };
    counted + calls + running() + 2 * running()
}
