//! The indices and conditions of the random kernels. A function cannot call itself, so the depth is a type.

use std::marker::PhantomData;

use cl_runtime::prelude::*;

use super::genes::{part, pick};

const TABLE: [usize; 4] = [3, 0, 7, 2];

/// What an index is made of.
#[device]
#[derive(Clone, Copy)]
pub struct Scope {
    /// What the innermost loop or `let` has given.
    pub j: usize,
    pub n: usize,
    pub m: usize,
    pub turns: usize,
    pub shift: i32,
    pub len: usize,
    pub data: usize,
}

#[device]
pub trait Term {
    fn value(gene: u64, scope: Scope) -> usize;
}

pub struct Leaf;

#[device]
impl Term for Leaf {
    fn value(gene: u64, scope: Scope) -> usize {
        match pick::<24>(gene) {
            0..=5 => scope.j,
            6..=8 => global_id(0),
            9 | 10 => scope.n,
            11 => scope.m,
            12 => scope.turns,
            13 => scope.len,
            14 => scope.data,
            15 => global_id(1),
            16 => local_id(0),
            17 => group_id(0),
            18 => match pick::<3>(part::<1>(gene)) {
                0 => global_size(0),
                1 => local_size(0),
                _ => group_count(0),
            },
            _ => pick::<9>(part::<1>(gene)),
        }
    }
}

/// An operation on two terms.
pub struct Node<T>(PhantomData<T>);

#[device]
impl<T: Term> Term for Node<T> {
    fn value(gene: u64, scope: Scope) -> usize {
        let (a, b) = (T::value(part::<1>(gene), scope), T::value(part::<2>(gene), scope));
        let small = 1 + pick::<4>(part::<3>(gene));
        match pick::<40>(gene) {
            0..=4 => a,
            5..=10 => a.wrapping_add(b),
            11 | 12 => a.wrapping_sub(b),
            13 | 14 => a.wrapping_mul(b),
            15 | 16 => a.wrapping_mul(scope.n).wrapping_add(b),
            17 | 18 => a.min(b),
            19 => a.max(b),
            20 => a / b.wrapping_add(1),
            21 => a % b.wrapping_add(pick::<2>(part::<4>(gene))),
            22 => a & b,
            23 => a ^ b,
            24 => a | b,
            25 => a.wrapping_shr(b as u32),
            26 => (a << small) ^ (b >> small),
            27 => 1usize.wrapping_shl(a as u32),
            28 => {
                if holds::<Leaf>(part::<4>(gene), scope) {
                    a
                } else {
                    b
                }
            }
            29 => a.saturating_sub(b),
            30 => (a as i32).wrapping_add(scope.shift).max(0).min((b as i32).wrapping_sub(1)) as usize,
            31 => (a as u8).wrapping_sub(b as u8) as usize,
            32 => (a as u32).wrapping_mul(small as u32).wrapping_add(b as u32) as usize,
            33 => (a as isize).wrapping_sub(b as isize).rem_euclid(small as isize) as usize,
            34 => a.div_ceil(small),
            35 => (a & !3).wrapping_add(b & 3),
            36 => TABLE[a % 4],
            37 => a.checked_sub(b).unwrap_or(small),
            38 => ((a as i32).wrapping_mul(scope.shift) >> small).wrapping_add(b as i32 % 3).wrapping_add(4)
                as usize,
            _ => a.abs_diff(b),
        }
    }
}

#[device]
pub fn holds<T: Term>(gene: u64, scope: Scope) -> bool {
    let (a, b) = (T::value(part::<1>(gene), scope), Leaf::value(part::<2>(gene), scope));
    match pick::<10>(gene) {
        0..=2 => a < b,
        3 => a <= b,
        4 => a > b,
        5 => a == b,
        6 => a != b,
        7 => a < b && scope.j < scope.n,
        8 => a >= b || scope.j == 0,
        _ => (a as i32) < scope.shift,
    }
}
