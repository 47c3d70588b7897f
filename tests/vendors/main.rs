//! Asks for the programs of the built-ins and of the algorithms, for `scripts/check-vendors` to collect.
//!
//! It runs on `recorder.c`, where a launch does nothing and so every result is wrong. The tests of the
//! built-ins are compiled here a second time, with assertions that work out their operands and go on.

macro_rules! assert {
    ($condition:expr,) => {
        assert!($condition)
    };
    ($condition:expr $(, $($message:tt)+)?) => {{
        let _: bool = $condition;
        // This keeps the message's variables in use.
        $(let _ = || format!($($message)+);)?
    }};
}

macro_rules! assert_eq {
    ($left:expr, $right:expr,) => {
        assert_eq!($left, $right)
    };
    ($left:expr, $right:expr $(, $($message:tt)+)?) => {
        assert!($left == $right $(, $($message)+)?)
    };
}

#[path = "../support/mod.rs"]
mod support;

mod algorithms;
#[path = "../kernels/builtins/mod.rs"]
mod builtins;
mod fft;
mod matmul;
#[path = "../kernels/tiles/products.rs"]
mod tile_products;
#[path = "../kernels/tiles/rows.rs"]
mod tile_rows;
