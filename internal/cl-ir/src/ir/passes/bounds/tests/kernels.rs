//! Conditions, loops, calls and barriers.

use crate::ir::BinaryOp::{Divide, Min};
use crate::ir::builder::{Kernel, id, n, position};
use crate::ir::{Position, Scalar, StmtKind, Type};

fn guarded_copy() -> Kernel {
    let mut kernel = Kernel::default();
    let (from, to) = (kernel.length(), kernel.length());
    kernel.when(id().less_than(to.clone()), |kernel| {
        kernel.access(id(), &from);
        kernel.access(id(), &to);
    });
    kernel
}

#[test]
fn a_condition_or_the_grid_bounds_an_index() {
    let proved = guarded_copy().prove();
    proved.assert_just_fits(128, &[100, 100]);
    proved.assert_just_fits(64, &[64, 100]);
}

#[test]
fn a_verdict_covers_other_lengths_but_none_that_is_too_long_for_32_bits() {
    let proved = guarded_copy().prove();
    let obligations = proved.obligations.as_ref().unwrap();
    let verdict = obligations.verdict(&proved.values(0..128, &[100, 100]));
    for len in [0, 1, 5000, 1 << 30] {
        assert!(verdict.covers(&mut proved.values(0..len + 1, &[len, len])));
    }
    assert!(!verdict.covers(&mut proved.values(0..1, &[1 << 31, 1 << 31])));
    assert!(!proved.holds(1, &[1 << 31, 1 << 31]));

    let failure = obligations.verdict(&proved.values(0..128, &[99, 100]));
    assert_eq!(obligations.unproved_checks(&proved.values(0..128, &[99, 100])), [0]);
    assert!(failure.covers(&mut proved.values(0..5000, &[4000, 4001])));
    assert!(!failure.covers(&mut proved.values(0..128, &[100, 100])));
}

#[test]
fn the_grid_starts_at_its_offset() {
    let mut kernel = Kernel::default();
    let len = kernel.length();
    kernel.access(id(), &len);
    let proved = kernel.prove();
    let holds = |ids| proved.obligations.as_ref().unwrap().verdict(&proved.values(ids, &[10])).is_proved;
    assert!(holds(2..10) && !holds(3..11));
}

#[test]
fn rows_and_columns_stay_in_a_matrix() {
    let mut kernel = Kernel::default();
    let (len, rows, columns) = (kernel.length(), kernel.integer(Scalar::U32), kernel.integer(Scalar::Usize));
    kernel.when(id().less_than(rows.cast(Scalar::Usize)), |kernel| {
        kernel.count([n(0), columns.clone(), n(1)], |kernel, k| {
            kernel.access(id().times(columns).plus(k), &len)
        });
    });
    let proved = kernel.prove();
    proved.assert_just_fits(64, &[350, 50, 7]);
    assert!(proved.holds(64, &[0, 50, 0]), "an empty loop reads nothing");
    let StmtKind::If { then, .. } = &proved.program.kernel.body[0].kind else { panic!() };
    assert_eq!(then[0].targets()[0].ty, Type::Scalar(Scalar::I32));
}

#[test]
fn tiles_need_a_length_that_they_divide() {
    let mut kernel = Kernel::in_groups_of(16);
    let (len, end) = (kernel.length(), kernel.integer(Scalar::Usize));
    kernel.count([n(0), end, n(16)], |kernel, start| {
        kernel.access(start.plus(position(Position::LocalId)), &len)
    });
    let proved = kernel.prove();
    proved.assert_just_fits(16, &[64, 64]);
    proved.assert_just_fits(16, &[80, 65]);
}

#[test]
fn a_loop_of_constant_length_needs_a_slice_as_long() {
    let mut kernel = Kernel::default();
    let len = kernel.length();
    kernel.count([n(0), n(25), n(1)], |kernel, index| kernel.access(index, &len));
    kernel.prove().assert_just_fits(1, &[25]);
}

#[test]
fn a_group_has_one_result() {
    let mut kernel = Kernel::in_groups_of(64);
    let len = kernel.length();
    kernel.access(position(Position::GroupId), &len);
    kernel.prove().assert_just_fits(640, &[10]);
}

#[test]
fn the_last_tile_is_cut_by_min() {
    let mut kernel = Kernel::default();
    let (from, len) = (kernel.length(), kernel.length());
    kernel.count([n(0), len.clone(), n(64)], |kernel, start| {
        let count = kernel.bind(n(64).binary(Min, len.minus(start.clone())));
        kernel.count([n(0), count, n(1)], |kernel, j| {
            kernel.access(j.clone(), &n(64));
            kernel.access(start.plus(j), &from);
        });
    });
    kernel.prove().assert_just_fits(1, &[100, 100]);
}

#[test]
fn a_halving_stride_stays_in_its_tile_and_a_doubling_one_does_not() {
    for (grows, kept) in [(false, vec![]), (true, vec![0])] {
        let mut kernel = Kernel::in_groups_of(64);
        let (item, stride) = (position(Position::LocalId), kernel.bind(n(32)));
        kernel.repeat_while(n(0).less_than(stride.clone()), |kernel| {
            kernel.when(item.clone().less_than(stride.clone()), |kernel| {
                kernel.access(item.plus(stride.clone()), &n(64))
            });
            kernel.emit(StmtKind::Barrier);
            kernel.assign(
                &stride,
                if grows { stride.clone().times(n(2)) } else { stride.clone().binary(Divide, n(2)) },
            );
        });
        assert_eq!(kernel.prove().kept(), kept);
    }
}

#[test]
fn a_running_offset_and_a_conditional_count_keep_pace_with_their_loop() {
    for is_conditional in [false, true] {
        let mut kernel = Kernel::default();
        let (len, turns, offset) = (kernel.length(), kernel.integer(Scalar::Usize), kernel.bind(id()));
        kernel.count([n(0), turns, n(1)], |kernel, _| {
            let condition =
                if is_conditional { kernel.data(Scalar::Usize).equals(n(1)) } else { n(1).equals(n(1)) };
            kernel.when(condition, |kernel| {
                kernel.access(offset.clone(), &len);
                kernel.assign(&offset, offset.clone().plus(n(3)));
            });
        });
        kernel.prove().assert_just_fits(3, &[30, 10]);
    }
}

#[test]
fn a_variable_has_its_last_value_after_a_loop() {
    let mut kernel = Kernel::default();
    let total = kernel.bind(n(0));
    kernel.count([n(0), n(8), n(1)], |kernel, _| kernel.assign(&total, total.clone().plus(n(1))));
    kernel.access(total.clone(), &n(9));
    kernel.access(total, &n(8));
    assert_eq!(kernel.prove().kept(), [1]);
}

#[test]
fn a_value_from_two_branches_is_either() {
    let mut kernel = Kernel::default();
    let (len, limit, index) = (kernel.length(), kernel.integer(Scalar::Usize), kernel.bind(id()));
    kernel.when(limit.clone().less_than(index.clone()), |kernel| kernel.assign(&index, limit));
    kernel.access(index, &len);
    kernel.prove().assert_just_fits(100, &[8, 7]);
}

#[test]
fn a_branch_that_an_argument_rules_out_needs_nothing() {
    let mut kernel = Kernel::default();
    let (len, flag) = (kernel.length(), kernel.integer(Scalar::Usize));
    kernel.when(flag.equals(n(0)).negated(), |kernel| kernel.access(id(), &len));
    let proved = kernel.prove();
    proved.assert_just_fits(5, &[5, 1]);
    assert!(proved.holds(5, &[0, 0]));
}

#[test]
fn a_check_in_a_function_must_pass_for_every_call() {
    for (has_data, kept) in [(false, vec![]), (true, vec![0])] {
        let mut kernel = Kernel::default();
        let len = kernel.length();
        let read = kernel.function(|kernel, index, len| kernel.access(index, &len));
        let other = if has_data { kernel.data(Scalar::Usize) } else { id().plus(n(2)) };
        kernel.call(read, [id(), len.clone()]);
        kernel.call(read, [other, len]);
        let proved = kernel.prove();
        assert_eq!(proved.kept(), kept);
        if !has_data {
            proved.assert_just_fits(4, &[6]);
        }
    }
}

#[test]
fn two_loads_of_one_place_may_differ_and_so_may_a_variable_that_is_pointed_to() {
    let mut kernel = Kernel::default();
    let (len, load) = (kernel.length(), kernel.data(Scalar::Usize));
    kernel.when(load.clone().less_than(len.clone()), |kernel| kernel.access(load.clone(), &len));
    let index = kernel.bind(n(0));
    let pointer = kernel.bind(index.clone().address());
    kernel.assign(&pointer.pointee(), load);
    kernel.access(index, &len);
    assert_eq!(kernel.prove().kept(), [0, 1]);
}

#[test]
fn with_barriers_nothing_follows_from_a_check_or_from_the_end_of_a_loop() {
    for (has_barrier, kept) in [(false, vec![0]), (true, vec![0, 1, 2])] {
        let mut kernel = Kernel::default();
        let [own, first, second] = [(); 3].map(|()| {
            let load = kernel.data(Scalar::Usize);
            kernel.bind(load)
        });
        kernel.check(own.clone().less_than(first.clone()));
        kernel.repeat_while(second.clone().at_most(own), |_| {});
        if has_barrier {
            kernel.emit(StmtKind::Barrier);
        }
        kernel.check(n(0).less_than(first));
        kernel.check(n(0).less_than(second));
        assert_eq!(kernel.prove().kept(), kept);
    }
}
