//! A call reaches the same code on the device as on the host, or the kernel is refused.

#![allow(clippy::clone_on_copy, clippy::non_canonical_clone_impl, reason = "`clone` is under test")]

use cl_runtime::prelude::*;

use crate::support::{fails_with, queue};

/// What a `#[device] fn(u32) -> u32` gives for 5 on the device.
macro_rules! on_device {
    ($function:ident) => {{
        #[kernel]
        fn apply(value: &mut u32) {
            *value = $function(*value);
        }

        let queue = queue();
        let mut value = queue.upload(&[5]).unwrap();
        apply(&queue, 1, &mut value).and_then(|()| queue.download(&value)).map(|values| values[0])
    }};
}

#[derive(ClStruct, Copy)]
#[repr(C)]
struct Counting(u32);

impl Clone for Counting {
    fn clone(&self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

#[device]
#[derive(Copy)]
struct Resetting(u32);

impl Clone for Resetting {
    fn clone(&self) -> Self {
        Self(0)
    }
}

#[test]
fn a_hand_written_clone_is_refused_wherever_std_would_call_it() {
    #[device]
    fn cloned(x: u32) -> u32 {
        Counting(x).clone().0
    }

    #[device]
    fn cloned_items(x: u32) -> u32 {
        [Counting(x)].iter().cloned().map(|item| item.0).sum()
    }

    #[device]
    fn cloned_inside(x: u32) -> u32 {
        Some(&(1u8, [Resetting(x)])).cloned().map_or(0, |(_, [item])| item.0)
    }

    #[device]
    fn filled(x: u32) -> u32 {
        let mut items = [Resetting(1); 2];
        items.fill(Resetting(x));
        items[0].0
    }

    fails_with(on_device!(cloned), &["same_code.rs:", "the `Clone` of `Counting`"]);
    fails_with(on_device!(cloned_items), &["the `Clone` of `Counting`"]);
    fails_with(on_device!(cloned_inside), &["the `Clone` of `Resetting`"]);
    fails_with(on_device!(filled), &["the `Clone` of `Resetting`"]);
}

#[test]
fn copies_and_derived_clones_run() {
    #[derive(ClStruct, Clone, Copy)]
    #[repr(C)]
    struct Padded(u8, Uint3);

    #[device]
    #[derive(Clone, Copy)]
    struct Own(Padded, bool);

    #[device]
    fn copies(x: u32) -> u32 {
        let own = Own(Padded(1, vec3(x, 2, 3)), true).clone();
        own.0.1.x
            + u32::from(own.1)
            + [Counting(x)].iter().copied().count() as u32
            + private_array(Resetting(x), 2)[0].0
    }

    assert_eq!(on_device!(copies).unwrap(), copies(5));
}

#[test]
fn a_hand_written_order_is_refused() {
    #[device]
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
    enum Rank {
        Low,
        High,
    }

    #[allow(clippy::derive_ord_xor_partial_ord, reason = "it is the mistake under test")]
    impl Ord for Rank {
        fn cmp(&self, other: &Self) -> std::cmp::Ordering {
            (*other as u8).cmp(&(*self as u8))
        }
    }

    #[device]
    fn highest(x: u32) -> u32 {
        [Rank::Low, Rank::High].into_iter().max().map_or(x, |rank| rank as u32)
    }

    fails_with(on_device!(highest), &["orders `Rank` as `derive(Ord)` does"]);
}

#[device]
trait Scale {
    fn scaled<N: Number>(&self, by: N) -> u32;
    fn through(&self, change: impl Fn(u32) -> u32) -> u32;
}

#[device]
trait Offset<N> {
    fn offset(&self, _by: N) -> u32 {
        1
    }
}

macro_rules! with_namesakes {
    ($($(#[$attribute:meta])* $name:ident)*) => {$(
        #[device]
        struct $name(u32);

        #[device]
        impl Scale for $name {
            fn scaled<N: Number>(&self, by: N) -> u32 {
                self.0 * u32::from_number(by)
            }

            fn through(&self, change: impl Fn(u32) -> u32) -> u32 {
                change(self.0)
            }
        }

        #[device]
        impl Offset<u8> for $name {}

        $(#[$attribute])*
        impl $name {
            fn scaled<N: Number>(&self, _: N) -> u32 {
                100
            }

            fn through(&self, _: impl Fn(u32) -> u32) -> u32 {
                200
            }

            fn offset(&self, _: u8) -> u32 {
                300
            }
        }
    )*};
}

with_namesakes!(Hidden #[device] Overridden);

#[test]
fn a_plain_method_that_hides_a_generic_one_is_refused() {
    #[device]
    fn generic_method(x: u32) -> u32 {
        Hidden(x).scaled(2u8)
    }

    #[device]
    fn with_a_closure(x: u32) -> u32 {
        Hidden(x).through(|x| x + 1)
    }

    #[device]
    fn of_a_generic_trait(x: u32) -> u32 {
        Hidden(x).offset(2)
    }

    fails_with(on_device!(generic_method), &["has an inherent `scaled` that is not device code"]);
    fails_with(on_device!(with_a_closure), &["has an inherent `through` that is not device code"]);
    fails_with(on_device!(of_a_generic_trait), &["has an inherent `offset` that is not device code"]);
}

#[test]
fn a_device_method_may_hide_a_generic_one() {
    #[device]
    fn by_trait(value: &(impl Scale + Offset<u8>)) -> u32 {
        value.scaled(2u8) + value.through(|x| x + 1) + value.offset(2)
    }

    #[device]
    fn both_ways(x: u32) -> u32 {
        let value = Overridden(x);
        value.scaled(2u8) + value.through(|x| x + 1) + value.offset(2) + by_trait(&value)
    }

    assert_eq!(on_device!(both_ways).unwrap(), both_ways(5));
}

#[test]
fn a_users_method_is_not_taken_for_one_that_only_other_numbers_have() {
    #[device]
    trait Signs {
        fn signum(self) -> u32;
    }

    #[device]
    impl Signs for u32 {
        fn signum(self) -> u32 {
            self + 40
        }
    }

    #[device]
    fn sign(x: u32) -> u32 {
        x.signum()
    }

    assert_eq!(on_device!(sign).unwrap(), 45);
}
