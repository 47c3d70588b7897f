//! Random kernels without generated source.
//!
//! A kernel's one option is a *gene*. It is a constant, so of each `match` on it just one arm is translated,
//! and each part of that arm gets a gene of its own. So every value of the option is another program.

use cl_runtime::prelude::*;

use super::steps::{Nest, Step, Touch};
use super::terms::{Leaf, Node, Scope, Term};

/// The gene of one of the parts. A literal argument would not be a constant inside the function.
#[device]
pub fn part<const WHICH: u64>(gene: u64) -> u64 {
    let mixed = (gene ^ (gene >> 31)).wrapping_add(WHICH).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// A number below `COUNT`.
#[device]
pub fn pick<const COUNT: u64>(gene: u64) -> usize {
    ((gene >> 33) % COUNT) as usize
}

/// How many elements `sums` has.
pub const SUMS: usize = 64;

#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
pub struct Numbers {
    /// Small enough to end a loop.
    pub turns: u8,
    pub shift: i32,
    pub other: u64,
}

#[device]
pub fn has_barriers(gene: u64) -> bool {
    pick::<3>(part::<1>(gene)) == 0
}

/// A loop whose checks depend on data, and can be taken out of it.
#[device]
fn gathered(gene: u64, scope: Scope, data: &[u32]) -> usize {
    let mut sum = scope.j;
    match pick::<4>(gene) {
        0 => {
            for k in scope.data..scope.turns {
                sum = sum.wrapping_mul(3) ^ data[k] as usize;
            }
        }
        1 => {
            for k in 0..scope.turns / 2 {
                sum = sum.wrapping_mul(3).wrapping_add(data[scope.data + k] as usize);
            }
        }
        2 => {
            for k in scope.data as i32 - 1..scope.turns as i32 {
                sum = sum.wrapping_mul(3).wrapping_add(data[k as usize] as usize);
            }
        }
        _ => {
            for k in scope.data..scope.turns {
                sum = sum.wrapping_mul(3).wrapping_add(data[data[k] as usize] as usize);
            }
        }
    }
    sum
}

/// All writes are atomic sums, so the result does not depend on the order of the items.
#[device]
fn body(gene: u64, n: usize, numbers: Numbers, data: &[u32], a: &mut [u32], b: &mut [u32], sums: &mut [u32]) {
    let (i, turns) = (global_id(0), numbers.turns as usize);
    let (m, shift) = (numbers.other as usize, numbers.shift);
    let mut scope = Scope { j: i, n, m, turns, shift, len: a.len(), data: data[i % data.len()] as usize };
    let mut sum = Nest::<Nest<Touch>>::run(part::<2>(gene), scope, a, b);
    if pick::<3>(part::<6>(gene)) == 0 {
        sum ^= gathered(part::<7>(gene), scope, data);
    }
    if has_barriers(gene) {
        let tile = local_array::<u32>(16);
        for start in (0..turns).step_by(2) {
            tile[local_id(0) + local_size(0) * local_id(1)] = sum as u32;
            scope.j = start;
            sum ^= Nest::<Touch>::run(part::<3>(gene), scope, a, b);
            barrier();
            // Every item makes this access, even one that has faulted.
            let alike = if pick::<2>(part::<4>(gene)) == 0 { n % 17 } else { start.min(15) };
            sum = sum.wrapping_add(
                (tile[Node::<Leaf>::value(part::<5>(gene), scope) % 16] ^ tile[alike]) as usize,
            );
            barrier();
        }
    }
    atomic_add(&mut sums[(i + 17 * global_id(1)) % SUMS], (sum ^ (sum >> (usize::BITS / 2))) as u32);
}

kernel_variant! {
    /// Its groups have any size.
    pub struct Loose {
        #[values(0)]
        pub gene: u64 = 0,
    }
}

#[device]
impl Loose {
    #[kernel]
    pub fn run(
        &self,
        n: usize,
        numbers: Numbers,
        data: &[u32],
        a: &mut [u32],
        b: &mut [u32],
        sums: &mut [u32],
    ) {
        body(self.gene, n, numbers, data, a, b, sums);
    }
}

kernel_variant! {
    /// Its groups have four items.
    pub struct Grouped {
        #[values(0)]
        pub gene: u64 = 0,
    }
}

#[device]
impl Grouped {
    #[kernel]
    #[work_group(4)]
    pub fn run(
        &self,
        n: usize,
        numbers: Numbers,
        data: &[u32],
        a: &mut [u32],
        b: &mut [u32],
        sums: &mut [u32],
    ) {
        body(self.gene, n, numbers, data, a, b, sums);
    }
}
