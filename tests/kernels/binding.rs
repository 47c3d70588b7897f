//! A call never leads to other code on the device than on the host. Where it would, the kernel is refused.

use cl_runtime::__private::language::{Builtin, Describe, Twin};
use cl_runtime::prelude::*;

use self::library::*;
use crate::support::{fails_with, queue};

mod library {
    use cl_runtime::prelude::*;

    #[device]
    pub fn gain() -> u32 {
        1
    }

    #[device]
    pub trait Area {
        fn area(&self) -> u32;

        fn corners(&self) -> u32 {
            4
        }
    }
}

fn gain() -> u32 {
    2
}

#[kernel]
fn store(value: impl Fn() -> u32, out: &mut u32) {
    *out = value();
}

fn run(value: DeviceFn<'_, impl Fn() -> u32>) -> cl_runtime::Result<u32> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    store(&queue, 1, value, &mut out)?;
    Ok(queue.download(&out)?[0])
}

#[test]
fn a_plain_function_that_hides_a_device_function_is_refused() {
    assert_eq!(run(device_fn!(|| library::gain())).unwrap(), 1);
    fails_with(run(device_fn!(|| gain())), &["binding.rs:", "binding::gain`", "hides", "#[device]"]);
}

#[device]
struct Hidden;

#[device]
impl Area for Hidden {
    fn area(&self) -> u32 {
        1
    }
}

impl Hidden {
    fn area(&self) -> u32 {
        2
    }

    fn corners(&self) -> u32 {
        3
    }
}

#[test]
fn a_plain_method_that_hides_a_device_traits_is_refused() {
    fails_with(run(device_fn!(|| Hidden.area())), &["Hidden` has an inherent `area`"]);
    fails_with(run(device_fn!(|| Hidden.corners())), &["Hidden` has an inherent `corners`"]);
}

#[device]
struct Triangle;

impl Area for Triangle {
    fn area(&self) -> u32 {
        1
    }

    fn corners(&self) -> u32 {
        3
    }
}

#[test]
fn a_plain_impl_does_not_get_the_traits_default() {
    fails_with(run(device_fn!(|| Triangle.corners())), &["`impl Area for", "Triangle` is not device code"]);
}

#[device]
struct Square;

#[device]
impl Square {
    fn area(&self) -> u32 {
        9
    }
}

#[device]
impl Area for Square {
    fn area(&self) -> u32 {
        Square::area(self) + 1
    }
}

#[test]
fn an_inherent_device_method_comes_first_as_on_the_host() {
    assert_eq!(run(device_fn!(|| Square.area() * 100 + Area::area(&Square))).unwrap(), 910);
}

#[derive(ClEnum, Clone, Copy)]
enum Loose {
    One,
    Other,
}

impl PartialEq for Loose {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[test]
fn an_enums_own_equality_is_not_taken_for_the_derived_one() {
    fails_with(run(device_fn!(|| u32::from(Loose::One == Loose::Other))), &["own `PartialEq`"]);
}

/// Its twin is written by hand, and makes a raw pointer pass for a reference.
#[allow(clippy::wrong_self_convention, reason = "it has the name of an intrinsic")]
trait Forged: Sized {
    fn as_raw_pointer(self) -> &'static u32 {
        &0
    }

    fn as_raw_pointer_with_device_attribute(self) -> Twin<&'static u32, Builtin> {
        Twin::NEW
    }
}

impl Forged for DevicePtr<u32> {}

struct Writer;

#[device]
impl Writer {
    #[allow(dead_code, reason = "only its twin is used")]
    fn write(self, out: &mut [u32]) {
        let rows = [out];
        rows[global_id(0)][0] = 1;
    }
}

/// Its twin is written by hand, and passes a `&` to a function that takes a `&mut`.
trait Launders: Sized {
    fn launder(self, _: &[u32]) {}

    fn launder_with_device_attribute(self, _: &[u32]) -> Twin<(), impl Describe> {
        Writer.write_with_device_attribute(&mut [])
    }
}

impl Launders for u32 {}

#[kernel]
fn writes_to_its_input(input: &[u32]) {
    0u32.launder(input);
}

#[test]
fn a_forged_twin_cannot_write_to_what_was_lent_to_be_read() -> cl_runtime::Result<()> {
    let queue = queue();
    fails_with(writes_to_its_input(&queue, 1, &queue.zeros(1)?), &["only to read", "binding.rs"]);
    Ok(())
}

#[test]
fn a_forged_twin_cannot_reach_memory_through_a_pointer() {
    let wild = DevicePtr::<u32>::NULL.wrapping_add(1);
    fails_with(run(device_fn!(|| *wild.as_raw_pointer())), &["needs an `unsafe` block"]);
}
