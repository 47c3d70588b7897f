use crate::ir::builder::{Kernel, id, n, named};
use crate::ir::{BinaryOp, Expr, Op, Scalar, StmtKind, Type, validate};

#[track_caller]
fn assert_invalid(build: impl FnOnce(&mut Kernel), problem: &str) {
    let mut kernel = Kernel::default();
    build(&mut kernel);
    let message = validate(&kernel.program()).unwrap_err().to_string();
    assert!(message.contains(problem) && message.contains("test.rs:1"), "{message}");
}

#[test]
fn wrong_types_are_found() {
    let assigns_a_bool = |k: &mut Kernel| {
        let x = k.bind(n(0));
        k.assign(&x, Expr::truth(true));
    };
    assert_invalid(assigns_a_bool, "a value of type bool is assigned to a place of type usize");
    assert_invalid(|k| k.check(id()), "a condition has the type usize");
    let mixed_sum = Expr::new(Op::Binary(BinaryOp::Add), vec![id(), Expr::whole(Scalar::U8, 1)], Type::USIZE);
    assert_invalid(|k| _ = k.bind(mixed_sum), "`global_id(0) + 1u8` cannot have the type usize");
    let passes_a_bool = |k: &mut Kernel| {
        let function = k.function(|_, _, _| ());
        k.call(function, [n(0), Expr::truth(true)]);
    };
    assert_invalid(passes_a_bool, "a call of `f` has other types");
}

#[test]
fn statements_out_of_their_place_are_found() {
    assert_invalid(|k| k.assign(&id(), n(0)), "`global_id(0)` cannot be assigned to");
    assert_invalid(|k| k.emit(StmtKind::Break(3)), "`break '3` is outside");
    let continues_a_block = |k: &mut Kernel| {
        let label = k.label();
        let body = k.nested(|k| k.emit(StmtKind::Continue(label)));
        k.emit(StmtKind::Block { label, body });
    };
    assert_invalid(continues_a_block, "`continue '1` is outside");
    assert_invalid(|k| _ = k.function(|k, _, _| k.emit(StmtKind::Barrier)), "only the kernel has barriers");
    assert_invalid(|k| _ = k.function(|k, a, b| k.call(0, [a, b])), "called before it is defined");
}

#[test]
fn a_variable_of_another_function_is_found() {
    let reads_the_kernels = |k: &mut Kernel| {
        let x = named("x", k.bind(id()));
        k.function(|k, own, _| k.assign(&own, x));
    };
    assert_invalid(reads_the_kernels, "belongs to another function");
}
