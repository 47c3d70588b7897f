//! The statements of the random kernels. Each gives a sum of the numbers that it has computed, to show a
//! wrong one.

use std::marker::PhantomData;

use cl_runtime::prelude::*;

use super::genes::{part, pick};
use super::terms::{Leaf, Node, Scope, Term, holds};

#[device]
pub trait Step {
    fn run(gene: u64, scope: Scope, a: &mut [u32], b: &mut [u32]) -> usize;
}

/// An access.
pub struct Touch;

#[device]
impl Step for Touch {
    fn run(gene: u64, scope: Scope, a: &mut [u32], b: &mut [u32]) -> usize {
        let (index, other) =
            (Node::<Node<Leaf>>::value(part::<1>(gene), scope), Leaf::value(part::<2>(gene), scope));
        match pick::<12>(gene) {
            0..=2 => mark(a, index),
            3..=5 => mark(b, index),
            6 | 7 => mark(b, scope.j),
            8 => {
                if index < a.len() {
                    mark(b, index);
                }
            }
            9 => mark(&mut a[index..index.wrapping_add(3)], other % 3),
            10 => mark(&mut b[other..], index),
            _ => return [5, 6, 7, 8, 9, 1][index.min(scope.n)] + index % 4,
        }
        index
    }
}

#[device]
fn mark(marks: &mut [u32], index: usize) {
    atomic_add(&mut marks[index], 1);
}

/// Control flow around another step.
pub struct Nest<S>(PhantomData<S>);

#[device]
impl<S: Step> Step for Nest<S> {
    fn run(gene: u64, mut scope: Scope, a: &mut [u32], b: &mut [u32]) -> usize {
        let (inner, test, step) = (part::<1>(gene), part::<2>(gene), 1 + pick::<4>(part::<3>(gene)));
        let (term, mut sum) = (Node::<Leaf>::value(part::<4>(gene), scope), 0usize);
        match pick::<14>(gene) {
            0 | 1 => {
                if holds::<Node<Leaf>>(test, scope) {
                    sum = S::run(inner, scope, a, b);
                }
            }
            2 => {
                if term >= scope.n {
                    return 1;
                }
                sum = S::run(inner, Scope { j: term, ..scope }, a, b);
            }
            3 => {
                if holds::<Leaf>(test, scope) {
                    scope.j = term;
                }
                sum = S::run(inner, scope, a, b);
            }
            4 => sum = S::run(inner, scope, a, b) ^ Touch::run(test, Scope { j: term, ..scope }, a, b),
            5 => {
                for start in (0..scope.turns).step_by(step) {
                    scope.j = start + local_id(0) % step;
                    sum = sum.wrapping_add(S::run(inner, scope, a, b));
                }
            }
            6 => {
                for j in (term..scope.turns).step_by(scope.n.wrapping_add(1)) {
                    sum = sum.wrapping_add(S::run(inner, Scope { j, ..scope }, a, b));
                }
            }
            7 => {
                for j in (step..=term.min(9)).rev() {
                    sum = sum.wrapping_add(S::run(inner, Scope { j, ..scope }, a, b));
                }
            }
            8 => {
                scope.j = term;
                while scope.j > step {
                    sum = sum.wrapping_add(S::run(inner, scope, a, b));
                    scope.j /= 3;
                }
            }
            9 | 10 => {
                for _ in 0..scope.turns {
                    if pick::<2>(test) == 0 && holds::<Leaf>(part::<5>(gene), scope) {
                        continue;
                    }
                    sum = sum.wrapping_add(S::run(inner, scope, a, b));
                    scope.j = scope.j.wrapping_add(if pick::<3>(test) == 0 { scope.n } else { step });
                }
            }
            11 => {
                scope.j = term;
                for _ in 0..scope.turns {
                    if holds::<Leaf>(test, scope) {
                        break;
                    }
                    scope.j = Node::<Leaf>::value(part::<5>(gene), scope);
                }
                sum = S::run(inner, scope, a, b);
            }
            12 => {
                let found = if holds::<Leaf>(test, scope) { Some(term) } else { None };
                if let Some(j) = found {
                    sum = S::run(inner, Scope { j, ..scope }, a, b);
                }
            }
            _ => {
                assert!(term <= scope.len, "{term} is too far");
                sum = S::run(inner, Scope { j: term, ..scope }, a, b);
            }
        }
        sum.wrapping_mul(31).wrapping_add(term)
    }
}
