//! Operators and wrapping.

use crate::ir::BinaryOp::{self, And, Divide, Max, Min, Remainder, ShiftLeft, ShiftRight, Xor};
use crate::ir::builder::{Kernel, id, n, position};
use crate::ir::passes::bounds::interval::Interval;
use crate::ir::passes::bounds::polynomial::Polynomial;
use crate::ir::passes::bounds::product::Atom;
use crate::ir::{Expr, Op, Position, Scalar, walk_exprs};

#[allow(clippy::erasing_op, reason = "a lost value must stay lost")]
#[test]
fn a_polynomial_that_overflows_is_lost_and_an_interval_becomes_infinite() {
    let x = Polynomial::from(Atom::Launch(0));
    assert_eq!((&x + 1) * &(&x - 1), &x * &x - 1);
    assert_eq!((&x * &x * 3 + 2).value(&[5]), Some(77));
    assert!((&x * i128::MAX * 2 - &x).is_lost() && (&x * i128::MAX * 2 * 0).is_lost());
    let [y, z] = [Atom::Item(0), Atom::Item(Atom::MOST - 1)].map(Polynomial::from);
    assert_eq!((&x * &z * &y * &x).slope(Atom::Launch(0)), &z * &x * &y);
    assert_eq!((&x * &z * &y + &y + &x).with(Atom::Item(0), &x), &x * &x * &z + &(&x * 2));
    assert!((&x * &z * &y * &x * &y).is_lost());
    let cube = &x * &x * &x;
    assert_eq!(cube.value(&[1 << 50]), None);
    assert_eq!((-&cube + i128::MAX).interval(|_| Interval::of(Scalar::U64)).min, i128::MIN);
}

#[test]
fn an_index_that_may_wrap_keeps_its_check() {
    let mut kernel = Kernel::default();
    let len = kernel.length();
    kernel.when(n(0).less_than(id()), |kernel| kernel.access(id().minus(n(1)), &len));
    let before = kernel.bind(id().minus(n(1)));
    kernel.when(before.clone().less_than(len.clone()), |kernel| kernel.access(before.clone(), &len));
    // `i + 1 < len` does not bound `i`, which may be the largest `usize`.
    let data = kernel.data(Scalar::Usize);
    let data = kernel.bind(data);
    kernel.when(data.clone().plus(n(1)).less_than(len.clone()), |kernel| kernel.access(data, &len));
    kernel.access(before, &len);
    assert_eq!(kernel.prove().kept(), [2, 3]);
}

#[test]
fn a_sum_that_wraps_in_this_launch_bounds_nothing() {
    let mut kernel = Kernel::default();
    let (len, shift, end) = (kernel.length(), kernel.integer(Scalar::U32), kernel.integer(Scalar::U32));
    kernel.when(id().cast(Scalar::U32).plus(shift).less_than(end), |kernel| kernel.access(id(), &len));
    let proved = kernel.prove();
    proved.assert_just_fits(100, &[10, 5, 15]);
    assert!(!proved.holds(100, &[10, u32::MAX as i128 - 50, 15]));
}

#[test]
fn a_clamped_coordinate_stays_in_its_row() {
    let mut kernel = Kernel::default();
    let (len, width) = (kernel.length(), kernel.integer(Scalar::I32));
    let int = |value| Expr::whole(Scalar::I32, value);
    kernel.count([int(-2), int(3), int(1)], |kernel, dx| {
        let x = id().cast(Scalar::I32).plus(dx).binary(Max, int(0)).binary(Min, width.minus(int(1)));
        kernel.access(x.cast(Scalar::Usize), &len);
    });
    let proved = kernel.prove();
    proved.assert_just_fits(64, &[50, 50]);
    assert!(!proved.holds(64, &[50, 0]) && !proved.holds(64, &[50, -7]));
}

#[test]
fn a_transposed_index_comes_from_a_quotient_and_a_remainder() {
    let mut kernel = Kernel::default();
    let (len, width, height) =
        (kernel.length(), kernel.integer(Scalar::Usize), kernel.integer(Scalar::Usize));
    kernel.when(id().less_than(width.clone().times(height.clone())), |kernel| {
        kernel.check(width.clone().equals(n(0)).negated());
        let [row, column] = [Divide, Remainder].map(|op| id().binary(op, width.clone()));
        kernel.access(column.times(height).plus(row), &len);
    });
    kernel.prove().assert_just_fits(64, &[35, 5, 7]);
}

#[test]
fn masks_and_remainders_bound_data_but_its_type_alone_does_not() {
    let bounded = |op: BinaryOp, by: fn(Expr) -> Expr| {
        let mut kernel = Kernel::default();
        let (len, number) = (kernel.length(), kernel.integer(Scalar::Usize));
        let index = kernel.data(Scalar::Usize).binary(op, by(number));
        kernel.access(index, &len);
        kernel.prove()
    };
    bounded(Remainder, |number| number).assert_just_fits(1, &[9, 9]);
    bounded(And, |_| n(255)).assert_just_fits(1, &[256, 0]);
    bounded(And, |bits| n(1).binary(ShiftLeft, bits).minus(n(1))).assert_just_fits(1, &[32, 5]);
    bounded(Min, |number| number).assert_just_fits(1, &[10, 9]);
    assert_eq!(bounded(ShiftRight, |_| n(56)).kept(), [0]);

    let mut kernel = Kernel::default();
    let byte = kernel.data(Scalar::U8).cast(Scalar::Usize);
    kernel.access(byte.clone(), &n(256));
    kernel.access(byte, &n(255));
    assert_eq!(kernel.prove().kept(), [1]);
}

#[test]
fn a_partner_by_exclusive_or_is_in_the_group_only_for_a_small_distance() {
    let mut kernel = Kernel::in_groups_of(64);
    for levels in [6, 7] {
        kernel.count([n(0), n(levels), n(1)], |kernel, level| {
            let partner = position(Position::LocalId).binary(Xor, n(1).binary(ShiftLeft, level));
            kernel.access(partner, &n(64));
        });
    }
    assert_eq!(kernel.prove().kept(), [1]);
}

#[test]
fn arithmetic_on_a_seed_is_not_narrowed() {
    let mut kernel = Kernel::default();
    let (len, seed) = (kernel.length(), kernel.integer(Scalar::Usize));
    let place = kernel.data(Scalar::Usize);
    kernel.assign(&place, seed.plus(id()).plus(id().times(id())));
    kernel.access(id().plus(n(1)), &len);
    let proved = kernel.prove();
    proved.assert_just_fits(1 << 20, &[(1 << 20) + 1, u64::MAX.into()]);
    let mut narrowed = 0;
    walk_exprs(&proved.program.kernel.body, &mut |expr| {
        narrowed += usize::from(matches!(expr.op, Op::Exact(_)))
    });
    assert_eq!(narrowed, 1);
}
