//! Branches, loops, jumps and the order of evaluation.

use std::cmp::Ordering;

use cl_runtime::prelude::*;

agree!(
    long_body branches labelled_loops early_exits question_marks patterns let_chains operand_order
    late_bindings assertions shadowed_by_a_macro
);

#[device]
fn branches(x: u32) -> u32 {
    let size = if x < 3 {
        1
    } else if x < 10 && x % 2 == 0 || x == 31 {
        2
    } else {
        x / 3
    };
    let h = 1 << 3;
    let wide: u64 = h;
    size + wide as u32 + (5_000_000_000 as u64 % 7) as u32
}

#[device]
fn labelled_loops(x: u32) -> u32 {
    let mut total = 0;
    'outer: for i in 0..x.min(20) {
        let mut j = 0;
        while j < 10 {
            j += 1;
            if (i + j) % 3 == 0 {
                continue;
            } else if i * j > 40 {
                break 'outer;
            } else if j > i {
                continue 'outer;
            }
            total += i * j;
        }
    }
    let mut rest = x;
    let digits = loop {
        rest /= 10;
        total += 1;
        if rest == 0 {
            break total;
        }
    };
    let bonus = 'block: {
        if x > 5 {
            break 'block 100;
        }
        7
    };
    #[unroll]
    for k in (1..=3).rev() {
        total = total * 2 + k;
    }
    total + digits + bonus
}

#[device]
fn early_exits(x: u32) -> u32 {
    let Some(less) = x.checked_sub(2) else { return 77 };
    for divisor in 2..less {
        if less % divisor == 0 {
            return divisor;
        }
    }
    less
}

#[device]
fn halved(x: u32) -> Option<u32> {
    (x % 2 == 0).then_some(x / 2)
}

#[device]
fn quartered(x: u32) -> Option<(u32, u32)> {
    let half = halved(x)?;
    Some((half, halved(half)?))
}

#[device]
fn question_marks(x: u32) -> u32 {
    let mut best = None;
    let mut rest = x;
    while let Some(half) = halved(rest).filter(|half| *half > 0) {
        (best, rest) = (Some(half), half);
    }
    let narrow = u8::try_from(x).map_or(1, u32::from);
    quartered(x).map_or(9, |(a, b)| a * 10 + b) + best.unwrap_or(1000) + narrow
}

const LIMIT: u32 = 100;

#[device]
fn patterns(x: u32) -> u32 {
    let kind = match (x, x % 3) {
        (0, _) => 1,
        (1 | 2, rest) => 10 + rest,
        (small @ 3..=6, 0) => small,
        (LIMIT, _) => 5,
        (other, rest) if other > LIMIT && rest == 1 => 6,
        _ => 7,
    };
    let order = match x.cmp(&5) {
        Ordering::Less => 1,
        Ordering::Equal => 2,
        Ordering::Greater => 3,
    };
    let [first, .., last] = [x, 2, 3, x + 1];
    kind * 1000 + order * 100 + first + last + u32::from(matches!(x as i32 - 5, -3..0 | 4))
}

#[device]
fn let_chains(x: u32) -> u32 {
    if let Some(half) = halved(x)
        && half > 1
        && let Some(quarter) = halved(half)
    {
        half + quarter
    } else {
        0
    }
}

#[device]
fn next(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter
}

#[device]
fn operand_order(mut x: u32) -> u32 {
    let difference = x + next(&mut x) * 3 + x;
    let mut table = [0; 4];
    table[next(&mut x) as usize % 4] = next(&mut x);
    let (mut a, mut b) = (next(&mut x), x);
    (a, b) = (b + 1, a);
    std::mem::swap(&mut a, &mut b);
    let is_skipped = x > 9 && next(&mut x) > 0;
    difference + table[0] + 2 * table[1] + 3 * table[2] + a * 5 + b + x + is_skipped as u32
}

#[device]
fn late_bindings(x: u32) -> u32 {
    let (small, large);
    if x > 4 {
        small = 4;
        large = x;
    } else {
        (small, large) = (x, 4);
    }
    large * 2 - small
}

#[device]
fn assertions(x: u32) -> u32 {
    assert!(x < 100_000);
    assert_eq!(x + 1 - 1, x, "for {x}");
    assert_ne!(Some(x), None);
    match x % 2 {
        0 => x,
        1 => x + 1,
        other => unreachable!("{other} is no remainder"),
    }
}

macro_rules! with_own_variable {
    ($name:ident, $param:ident, $value:expr) => {
        #[device]
        fn $name($param: u32) -> u32 {
            let x = 1000;
            x + 2 * $value
        }
    };
}

with_own_variable!(shadowed_by_a_macro, x, x + 1);

macro_rules! long_body {
    ($($factor:literal)*) => {
        /// It has enough slots for several batches of them, inside a loop and around it.
        #[device]
        fn long_body(mut x: u32) -> u32 {
            const TABLE: [u32; 3] = [5, 7, 9];
            let mut sums = [(0u32,); 2];
            $(x = x.wrapping_mul($factor) ^ TABLE[(x % 3) as usize];)*
            for turn in 0..2 {
                $(sums[turn].0 += match x % $factor { 0..=LOW => 1, other => other.min(100) };)*
                x /= 3;
            }
            x ^ sums[0].0 ^ sums[1].0 << 16
        }
    };
}

const LOW: u32 = 1;

long_body!(3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 33 35 37 39 41);
