//! Types that hold each other many times over cost time in step with their number.

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Kernel, Layout, Param, Result};

/// Each union holds the one before it twice, so a walk through every field of the last would never end.
macro_rules! doubling {
    ($inner:ident) => {};
    ($inner:ident $outer:ident $($rest:ident)*) => {
        #[derive(ClStruct, Clone, Copy)]
        #[repr(C)]
        union $outer {
            first: $inner,
            second: $inner,
        }

        doubling!($outer $($rest)*);
    };
}

doubling!(u8 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15 A16 A17 A18);

fn render(layout: Layout) -> Result<String> {
    let kernel = Kernel::new("k", Fragment::new("<body>", "")).param(Param::slice("items", layout.clone()));
    Source::new("nested").alias("T", layout).kernel(kernel).render(&DeviceInfo::default())
}

#[test]
fn each_derived_type_is_written_once() -> Result<()> {
    assert_eq!(render(Layout::of::<A18>())?.matches("typedef union").count(), 18);
    Ok(())
}

/// With a step for each path through the fields, this would take 2³⁰ steps.
#[test]
fn thirty_structs_that_each_hold_the_last_twice_are_rendered_compared_and_printed() -> Result<()> {
    let tower = || {
        (0..30).try_fold(Layout::of::<u8>(), |inner, level| {
            Layout::structure(format!("Level{level}")).field("a", inner.clone()).field("b", inner).finish()
        })
    };
    assert_eq!(tower()?, tower()?);
    assert!(format!("{:?}", tower()?).len() < 1000);
    assert_eq!(render(tower()?)?.matches("typedef struct Level").count(), 30);
    Ok(())
}
