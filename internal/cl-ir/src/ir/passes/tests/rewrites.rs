use super::assert_pass;
use crate::ir::BinaryOp::{Add, Multiply};
use crate::ir::builder::{Kernel, id, n, named};
use crate::ir::passes::conceal::{Secrets, conceal};
use crate::ir::passes::watching::Watchlist;
use crate::ir::passes::{faults, hoisting, reconverge, single_exits, spinning, stack_slots, tidy, watching};
use crate::ir::{Expr, Op, Scalar, StmtKind, Type};

#[test]
fn tidy_removes_what_has_no_effect() {
    let mut k = Kernel::default();
    let (out, x) = (k.pointer("out", Scalar::Usize, true), named("x", k.integer(Scalar::Usize)));
    k.bind(x.clone().binary(Add, n(1)));
    let otherwise = k.nested(|k| k.assign(&out.index(n(0)), x.clone()));
    k.emit(StmtKind::If { condition: x.less_than(n(8)), then: Vec::new(), otherwise });
    k.emit(StmtKind::Return);
    let expected = "
        if x >= 8 {
            out[0] = x
        }
    ";
    assert_pass(k, tidy::tidy, expected);
}

#[test]
fn tidy_keeps_a_check_whose_value_is_unused() {
    let mut k = Kernel::default();
    let (x, len) = (k.pointer("x", Scalar::U32, false), named("len", k.length()));
    k.check(id().less_than(len));
    k.bind(x.index(id()));
    assert_pass(k, tidy::tidy, "check 0: global_id(0) < len");
}

#[test]
fn constants_are_folded_but_not_floats_with_an_unknown_side() {
    let mut k = Kernel::default();
    let (count, x) = (named("count", k.length()), named("x", k.integer(Scalar::F32)));
    k.bind(n(2).binary(Multiply, n(8)).binary(Add, n(1)));
    k.bind(count.binary(Multiply, n(1)));
    k.bind(x.binary(Add, Expr::zero(&Type::Scalar(Scalar::F32))));
    let expected = "
        v = 17
        v.2 = count
        v.3 = x + 0.0f32
    ";
    assert_pass(k, |_| (), expected);
}

#[test]
fn an_item_that_has_faulted_still_comes_to_the_barrier() {
    let mut k = Kernel::default();
    let (out, len) = (k.pointer("out", Scalar::Usize, true), named("len", k.length()));
    k.check(id().less_than(len));
    k.emit(StmtKind::Barrier);
    k.assign(&out.index(id()), n(1));
    let expected = "
        unless faulted {
            check 0: global_id(0) < len
        }
        barrier
        unless faulted {
            out[global_id(0)] = 1
        }
    ";
    assert_pass(k, |program| faults::contain(program, &|_| false), expected);
}

#[test]
fn a_group_votes_in_each_turn_of_a_loop_that_may_be_long() {
    let mut k = Kernel::default();
    let (len, turns) = (named("len", k.length()), named("turns", k.integer(Scalar::Usize)));
    for end in [n(4), turns] {
        k.count([n(0), end, n(1)], |k, _| {
            k.check(id().less_than(len.clone()));
            k.emit(StmtKind::Barrier);
        });
    }
    let expected = "
        '1: for v in 0..4 {
            unless faulted {
                check 0: global_id(0) < len
            }
            barrier
        }
        '2: for v.2 in 0..turns {
            unless faulted {
                check 1: global_id(0) < len
            }
            vote
        }
    ";
    assert_pass(k, |program| faults::contain(program, &|_| false), expected);
}

#[test]
fn a_check_of_the_counter_leaves_the_loop() {
    let mut k = Kernel::default();
    let (x, len) = (k.pointer("x", Scalar::Usize, false), named("len", k.length()));
    let (end, sum) = (named("end", k.integer(Scalar::Usize)), named("sum", k.bind(n(0))));
    k.count([n(0), end, n(1)], |k, j| {
        let j = named("j", j);
        k.check(j.clone().less_than(len));
        k.assign(&sum, sum.clone().binary(Add, x.index(j)));
    });
    let expected = "
        sum = 0
        is_done = end <= len
        if is_done {
            '2: for j in 0..end {
                sum = sum + x[j]
            }
        }
        if !is_done {
            '1: for j.2 in 0..end {
                check 0: j.2 < len
                sum = sum + x[j.2]
            }
        }
    ";
    assert_pass(k, |program| hoisting::hoist_checks(program, false), expected);
}

#[test]
fn items_meet_before_a_branch_that_leads_to_a_barrier() {
    let mut k = Kernel::default();
    let (out, count) = (k.pointer("out", Scalar::Usize, true), named("count", k.length()));
    k.assign(&out.index(id()), n(1));
    k.when(n(0).less_than(count), |k| k.emit(StmtKind::Barrier));
    let expected = "
        leaving = 0u32
        unless faulted {
            out[global_id(0)] = 1
        }
        barrier
        opaque()
        if 0 < count {
            barrier
            opaque()
        }
    ";
    assert_pass(k, reconverge::before_branches, expected);
}

#[test]
fn a_loop_that_may_not_end_is_made_stoppable() {
    let mut k = Kernel::default();
    let x = k.pointer("x", Scalar::Usize, false);
    k.repeat_while(x.index(n(0)).less_than(n(8)), |_| ());
    let expected = "
        turns = 0u64
        '1: loop {
            turns = turns + 1u64
            if (turns % 256u64) == 0u64 {
                is_abandoned = has_launch_faulted(turns)
                check 0: !is_abandoned
            }
            if x[0] >= 8 {
                break '1
            }
        }
    ";
    assert_pass(k, |program| spinning::make_stoppable(program, false), expected);
}

#[test]
fn arrays_share_a_slot_only_if_they_are_never_alive_together() {
    let mut k = Kernel::default();
    let (out, array) = (k.pointer("out", Scalar::Usize, true), Type::Array(Type::USIZE.into(), 256));
    let filled = |value| Expr::new(Op::Repeat, vec![n(value)], array.clone());
    let kept = named("kept", k.bind(filled(1)));
    for (name, value) in [("first", 2), ("second", 3)] {
        let passing = named(name, k.bind(filled(value)));
        k.assign(&out.clone().index(n(value)), passing.index(id()));
    }
    k.assign(&out.index(n(0)), kept.index(id()));
    let expected = "
        kept = [usize; 256] {1, ..}
        first = [usize; 256] {2, ..}
        out[2] = first[global_id(0)]
        first = [usize; 256] {3, ..}
        out[3] = first[global_id(0)]
        out[0] = kept[global_id(0)]
    ";
    assert_pass(k, stack_slots::share_stack_slots, expected);
}

#[test]
fn an_inner_loop_is_left_only_by_its_end() {
    let mut k = Kernel::default();
    let (x, outer, inner) = (named("x", k.length()), k.label(), k.label());
    let repeat = |label, body| StmtKind::Loop { label, counter: None, unrolls: false, body };
    let body = k.nested(|k| {
        let body = k.nested(|k| {
            k.when(x.clone().less_than(n(1)), |k| k.emit(StmtKind::Break(inner)));
            k.when(x.clone().less_than(n(2)), |k| k.emit(StmtKind::Break(outer)));
        });
        k.emit(repeat(inner, body));
    });
    k.emit(repeat(outer, body));
    let expected = "
        '1: loop {
            leaves = false
            '2: loop {
                if x < 1 {
                    break '2
                }
                if x < 2 {
                    leaves = true
                    break '2
                }
            }
            if leaves {
                break '1
            }
        }
    ";
    assert_pass(k, single_exits::join_inner_exits, expected);
}

#[test]
fn only_what_the_driver_would_misjudge_is_concealed() {
    let mut k = Kernel::default();
    let (x, count) = (named("x", k.integer(Scalar::F32)), named("count", k.length()));
    k.bind(x.binary(Multiply, Expr::zero(&Type::Scalar(Scalar::F32))));
    k.bind(count.binary(Multiply, n(3)));
    let secrets = Secrets { float_zeros: true, ..Secrets::default() };
    let expected = "
        v = concealed(x) * concealed(0.0f32)
        v.2 = count * 3
    ";
    assert_pass(k, |program| conceal(program, secrets), expected);
}

#[test]
fn only_the_arrays_that_are_written_get_marks() {
    let mut k = Kernel::default();
    let (from, xs) = (k.pointer("from", Scalar::U32, false), k.pointer("xs", Scalar::U32, true));
    k.assign(&xs.clone().index(id()), xs.index(n(0)).binary(Add, from.index(id())));
    k.emit(StmtKind::Barrier);
    let expected = "
        watch start(shadow, xs)
        watch 0 in 0(xs)
        written = xs[0] + from[global_id(0)]
        watch 1 in 0(&xs[global_id(0)], written)
        xs[global_id(0)] = written
        barrier
        watch barrier()
        watch report()
    ";
    assert_pass(k, |program| watching::mark(program, &Watchlist::of(program, |_| true), 2), expected);
}

#[test]
fn a_short_array_of_sizes_becomes_its_elements_and_a_loop_forgets_what_it_changes() {
    let mut k = Kernel::default();
    let (out, width) = (k.pointer("out", Scalar::Usize, true), named("width", k.length()));
    let strides = named("strides", k.bind(Expr::new(Op::Compose, vec![width, n(1)], Type::USIZE.array(2))));
    let [first, last] = [0, 1].map(|axis| strides.clone().index(n(axis)));
    k.assign(&out.clone().index(id().times(last.clone())), first.clone());
    k.repeat_while(last.clone().less_than(first), |k| k.assign(&last, last.clone().plus(n(1))));
    k.assign(&out.index(n(0)), last);
    let mut program = k.program();
    crate::ir::passes::short_arrays::split_short_arrays(&mut program);
    let text = program.to_string();
    for line in ["out[global_id(0)] = width", "strides_1 = strides_1 + 1", "out[0] = strides_1"] {
        assert!(text.contains(line), "{text}");
    }
}
