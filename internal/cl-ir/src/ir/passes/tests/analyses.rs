use crate::ir::builder::{Kernel, n, position};
use crate::ir::passes::read_only::forbidden_write;
use crate::ir::passes::uniformity::Uniformity;
use crate::ir::{Position, Scalar, StmtKind};

#[test]
fn a_barrier_diverges_under_a_condition_on_the_item() {
    for (subject, diverges) in [(Position::GroupId, false), (Position::LocalId, true)] {
        let mut k = Kernel::default();
        let copy = k.bind(position(subject));
        k.when(copy.less_than(n(8)), |k| k.emit(StmtKind::Barrier));
        let program = k.program();
        assert_eq!(Uniformity::of(&program).divergence(&program).is_some(), diverges, "{program}");
    }
}

#[test]
fn a_write_is_followed_through_a_copy_of_its_pointer() {
    for is_writable in [false, true] {
        let mut k = Kernel::default();
        let pointer = k.pointer("x", Scalar::Usize, is_writable);
        let copy = k.bind(pointer);
        k.assign(&copy.index(n(0)), n(1));
        let program = k.program();
        assert_eq!(forbidden_write(&program, &|_, _| false).is_none(), is_writable, "{program}");
    }
}
