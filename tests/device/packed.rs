//! Packed structs by value, which Rusticl would read as if their numbers were aligned.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::support::{device, fails_with, queue};

#[derive(ClStruct, Clone, Copy)]
#[repr(C, packed)]
struct Askew {
    a: u8,
    b: u32,
}

/// It is askew only when an odd number of bytes comes before it.
#[derive(ClStruct, Clone, Copy)]
#[repr(C, packed)]
struct Tight {
    b: u32,
    a: u8,
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Nested {
    items: [Tight; 2],
}

kernel_variant! {
    struct Generated;

    unsafe extern "OpenCL" {
        safe fn read(askew: Askew, tight: Tight, nested: Nested, out: &mut [u32]) {
            "if (out_len > 2) { out[0] = askew.b; out[1] = tight.b; out[2] = nested.items[1].b; }"
        }
    }
}

kernel_variant! {
    struct Existing;

    unsafe extern "OpenCL" {
        source!("__kernel void first(Askew askew, __global uint* out) { out[0] = askew.b; }");

        fn first(askew: Askew, out: &mut [u32]);
    }
}

const ASKEW: Askew = Askew { a: 1, b: 0x1122_3344 };

#[test]
fn a_generated_kernel_gets_every_field() -> Result<()> {
    let (queue, tight) = (queue(), |b| Tight { b, a: 2 });
    let mut out = queue.zeros(3)?;
    let nested = Nested { items: [tight(0), tight(0x99aa_bbcc)] };
    Generated::default().read(&queue, 1, ASKEW, tight(0x5566_7788), nested, &mut out)?;
    assert_eq!(queue.download(&out)?, [0x1122_3344, 0x5566_7788, 0x99aa_bbcc]);
    Ok(())
}

#[test]
fn an_existing_kernel_gets_the_value_or_is_refused() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    // SAFETY: the kernel writes one element.
    let outcome = unsafe { Existing::default().first(&queue, 1, ASKEW, &mut out) };
    if device().info().platform == "rusticl" {
        let error = fails_with(outcome, &["`askew`", "packed struct by value", "pass a pointer"]);
        assert!(matches!(error, Error::Unsupported { .. }));
    } else {
        outcome?;
        assert_eq!(queue.download(&out)?, [0x1122_3344]);
    }
    Ok(())
}
