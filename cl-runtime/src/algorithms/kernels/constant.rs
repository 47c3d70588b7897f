//! Gives a kernel one value of any size.

/// The bytes of the largest value that travels as an argument. A kernel's arguments may have only 1 KiB
/// together.
pub const LARGEST_ARGUMENT: usize = 128;

/// Evaluates `body` with `name` as a closure that gives device code `value`, whose type is `V`.
///
/// The closure holds a small value itself, and reads a large one from memory. The two closures differ in
/// type, which is why this is a macro.
macro_rules! with_constant {
    ($runner:expr, $value:expr, $V:ty, |$name:ident| $body:expr) => {{
        let value: $V = $value;
        if const { size_of::<$V>() <= $crate::algorithms::kernels::constant::LARGEST_ARGUMENT } {
            let $name = device_fn!(move || value);
            $body
        } else {
            let memory = $runner.queue.upload(&[value])?;
            let memory = &*memory;
            let $name = device_fn!(move || memory[0]);
            $body
        }
    }};
}

pub(in crate::algorithms) use with_constant;
