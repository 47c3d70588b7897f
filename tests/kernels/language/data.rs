//! Structs, enums, references and constants.

use cl_runtime::prelude::*;

agree!(
    shared_structs own_structs enums_with_data shared_enums references constants conversions vectors
    smallest_short narrow_products infinite_constants struct_copies copies_between_stores
    unions_and_large_structs_between_stores
);

#[derive(ClEnum, Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Solid,
    Liquid = 5,
    Gas,
}

#[device]
#[derive(ClStruct, Clone, Copy, Default, PartialEq)]
#[repr(C)]
struct Cell {
    #[cl(name = "how_many")]
    count: u32,
    history: [u16; 3],
    phase: Tag<Phase>,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Wrapper(u32, ClBool);

#[device]
fn shared_structs(x: u32) -> u32 {
    let mut cell = Cell { count: x, ..Default::default() };
    cell.history[x as usize % 3] = 9;
    let copy = Cell { count: 2, ..cell };
    let Cell { count, history: [first, ..], .. } = cell;
    let wrapper = Wrapper(x, (x > 3).into());
    count + first as u32 + u32::from(cell == copy) * 100 + if wrapper.1.get() { wrapper.0 } else { 0 }
}

#[device]
#[derive(Clone, Copy, PartialEq)]
struct Cursor<'a> {
    items: &'a [u32],
    position: usize,
    has_wrapped: bool,
}

#[device]
impl<'a> Cursor<'a> {
    fn new(items: &'a [u32]) -> Self {
        Self { items, position: 0, has_wrapped: false }
    }

    fn advance(&mut self) -> &'a u32 {
        self.position += 1;
        if self.position == self.items.len() {
            (self.position, self.has_wrapped) = (0, true);
        }
        &self.items[self.position]
    }
}

#[device]
fn own_structs(x: u32) -> u32 {
    let items = [x, 2 * x, 7];
    let mut cursor = Cursor::new(&items);
    let start = cursor;
    let mut total = 0;
    for _ in 0..x % 5 {
        total += cursor.advance();
    }
    total + cursor.has_wrapped as u32 + 10 * (cursor == start) as u32
}

#[device]
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Empty,
    Square(u32),
    Box { sides: (u32, u32), depth: Option<u32> },
}

#[device]
impl Shape {
    const UNIT: Self = Self::Square(1);

    fn size(&self) -> u32 {
        match self {
            Self::Empty => 0,
            Self::Square(side) => side * side,
            &Self::Box { sides: (a, b), depth } => a * b * depth.unwrap_or(1),
        }
    }
}

#[device]
fn enums_with_data(x: u32) -> u32 {
    let mut shapes = [Shape::Empty; 3];
    shapes[x as usize % 3] = match x % 4 {
        0 => Shape::UNIT,
        1 => Shape::Square(x % 100),
        _ => Shape::Box { sides: (x, 2), depth: (x > 5).then(|| 3) },
    };
    if let Shape::Square(side) = &mut shapes[1] {
        *side += 1;
    }
    shapes.iter().map(Shape::size).sum::<u32>() + u32::from(shapes[0] == Shape::UNIT)
}

#[device]
fn shared_enums(x: u32) -> u32 {
    let phase = if x < 3 { Phase::Solid } else { [Phase::Liquid, Phase::Gas][x as usize % 2] };
    let tag = Tag::new(phase);
    let back = match tag.get() {
        Some(Phase::Gas) => 1,
        Some(_) => 2,
        None => 3,
    };
    phase as u32 + 10 * back + 100 * u32::from(phase == Phase::Liquid) + 1000 * tag.raw() as u32
}

#[device]
fn larger<'a>(a: &'a mut u32, b: &'a mut u32) -> &'a mut u32 {
    if *a > *b { a } else { b }
}

#[device]
fn references(x: u32) -> u32 {
    let (mut a, mut pair) = (x, (5, [1, 2]));
    *larger(&mut a, &mut pair.0) += 10;
    let (ref mut first, ref rest) = pair;
    *first += rest[1];
    let twice = &&a;
    let old = std::mem::replace(&mut pair.1[0], **twice);
    a + pair.0 * 3 + pair.1[0] + old
}

const STEPS: [(i32, i32); 3] = [(0, 1), (-1, 2), (3, -4)];
const WRAPPERS: [Wrapper; 2] = [Wrapper(4, ClBool::new(true)), Wrapper(6, ClBool::new(false))];
static SQUARES: [[u8; 2]; 2] = [[0, 1], [4, 9]];
const PRIMES: &[usize] = &[2, 3, 5, 7];

#[device]
fn constants(x: u32) -> u32 {
    const LOCAL: u32 = 11;
    use std::f32::consts::PI;
    let (i, (dx, dy)) = (x as usize, STEPS[x as usize % STEPS.len()]);
    let tables = SQUARES[i % 2][i / 2 % 2] as usize + PRIMES[i % 4] + WRAPPERS[i % 2].0 as usize;
    (dx - 2 * dy + 10) as u32
        + tables as u32
        + LOCAL
        + (PI * 2.0) as u32
        + size_of::<Cell>() as u32
        + (u8::MAX as u32 & x)
}

#[device]
fn conversions(x: u32) -> u32 {
    let wide: u64 = x.into();
    let swapped = u32::from_be_bytes(x.to_le_bytes());
    let narrow: Option<i8> = x.try_into().ok();
    let bits = f32::from_bits((x as f32).to_bits() + 1);
    swapped
        ^ (wide * 3) as u32
        ^ narrow.unwrap_or(-1) as u32
        ^ bits.to_bits()
        ^ u32::min(x, 7)
        ^ f32::sqrt(x as f32) as u32
}

#[device]
fn vectors(x: u32) -> u32 {
    let mut v = Uint4::new(x, 1, 2, 3) * 2 + Vector::splat(x);
    v.y += 1;
    v[x as usize % 4] = 0;
    let [a, b, ..] = v.to_array();
    let w = 2.0 * vec2(a as f32, b as f32) - Float2::from([0.5, 1.5]);
    v.sum() + (-w).x.abs() as u32 + u32::from(v == v * 1)
}

#[device]
fn smallest_short(x: u32) -> u32 {
    let short = (x << 15) as i16;
    let negations =
        [short.wrapping_neg(), short.wrapping_abs(), 0i16.wrapping_sub(short), short.wrapping_mul(-1)];
    negations
        .iter()
        .fold(0, |so_far, negation| so_far * 4 + u32::from(*negation > 6) + (*negation as u32 >> 30))
}

#[device]
fn narrow_products(x: u32) -> u32 {
    let (byte, short) = ((x * 32) as i8, (x << 13) as i16);
    let products = [
        byte.saturating_mul(-1) as u32,
        (-1i16).checked_mul(short).unwrap_or(5) as u32,
        (short as u16).saturating_mul(x as u16) as u32,
    ];
    products.iter().fold(0, |total: u32, product| total.wrapping_mul(3).wrapping_add(*product))
}

#[device]
fn infinite_constants(x: u32) -> u32 {
    let remainder = (x as f32 * (f32::INFINITY % x as f32)) % -1.0;
    let rounded = if f32::NAN.round_ties_even() <= x as f32 { x } else { 7 };
    let huge = if 1e10f32.round_ties_even() == 1e10 { x } else { 9 };
    (rounded * 2 + u32::from(remainder.is_nan())) ^ (huge << 8)
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Segment {
    starts: u8,
    sum: u16,
}

#[device]
fn joined(first: Segment, second: Segment) -> Segment {
    if second.starts != 0 { second } else { Segment { sum: first.sum + second.sum, ..first } }
}

/// A compiler unrolls these loops, in which whole structs are copied.
#[device]
fn struct_copies(x: u32) -> u32 {
    let mut segments = [Segment { starts: 0, sum: 0 }; 5];
    for i in 0..5 {
        segments[i] = Segment { starts: (x >> i & 1) as u8, sum: (x % 100 + i as u32) as u16 };
    }
    let mut so_far = segments[0];
    for i in 1..5 {
        let before = so_far;
        so_far = joined(before, segments[i]);
        segments[i] = before;
    }
    segments.iter().fold(so_far.sum as u32, |total, segment| total * 3 + segment.sum as u32)
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Track {
    last: Segment,
    marks: [u32; 300],
}

/// Only a copy of the whole struct reads the first of each two stores.
#[device]
fn copies_between_stores(x: u32) -> u32 {
    let mut segment = Segment { starts: 0, sum: 0 };
    segment.sum = x as u16;
    let (copy, passed) = (segment, joined(segment, segment));
    segment.sum = 7;
    let mut track = Track { last: copy, marks: [0; 300] };
    track.marks[1] = x / 3;
    let earlier = track;
    (track.last.sum, track.marks[1]) = (9, 11);
    let sums = [segment, copy, passed, earlier.last, track.last].map(|segment| segment.sum as u32);
    sums.iter().fold(earlier.marks[1] ^ track.marks[1], |total, sum| total * 3 + sum)
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
union Either {
    whole: u32,
    real: f32,
}

#[device]
fn first_marks(track: Track, other: Track, is_other: bool) -> Track {
    if is_other { other } else { track }
}

/// Unions are copied, and large structs are passed, returned and chosen, between two stores to one field.
#[device]
fn unions_and_large_structs_between_stores(x: u32) -> u32 {
    let mut either = Either { real: 0.0 };
    either.whole = x;
    let earlier = either;
    either.whole = 7;
    let mut track = Track { last: Segment { starts: 0, sum: 0 }, marks: [0; 300] };
    let other = track;
    track.last.sum = x as u16;
    let passed = first_marks(track, other, x == 3);
    track.last.sum = 9;
    let chosen = if x % 2 == 0 { track } else { other };
    track.last.sum = 11;
    // SAFETY: any bits are a `u32`.
    let wholes = unsafe { earlier.whole * 3 + either.whole };
    [passed.last, chosen.last, track.last].iter().fold(wholes, |total, last| total * 3 + last.sum as u32)
}
