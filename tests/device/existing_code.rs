//! Kernels that were written without this crate.

use cl_runtime::prelude::*;
use cl_runtime::{Kernel, Layout, Param, Result};

use crate::support::{device, fails_with, queue};

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[cl(extern, name = "body_t")]
#[repr(C)]
struct Body {
    id: i32,
    mass: f32,
}

kernel_variant! {
    struct Legacy<#[cl(extern, name = "real")] R: Real> {
        bias: u32 = 1,
        #[cl(flag)]
        weighted: bool = false,
        #[cl(host)]
        group: usize = 2,
    }

    unsafe extern "OpenCL" {
        include_dir!("kernels/headers");
        include!("kernels/legacy.cl");

        #[work_group(group)]
        fn step(
            #[cl(c_type = "const __global realV*")] input: &[R], bodies: &mut [Body],
            #[only_if(weighted)] weight: R
        );

        #[only_if(weighted)]
        fn reset(bodies: &mut [Body]);
    }
}

fn masses(variant: &Legacy<f32>, grid: usize, start: usize, weight: Option<f32>) -> Result<Vec<f32>> {
    let queue = queue();
    let input = queue.upload(&[vec![0.0; start], vec![0.0, 1.0, 0.0, 2.0]].concat())?;
    let mut bodies = queue.zeros(2)?;
    // SAFETY: the callers' grids have two items, or are refused.
    unsafe { variant.step(&queue, grid, &input.slice(start..)?, &mut bodies, weight) }?;
    Ok(queue.download(&bodies)?.iter().map(|body| body.mass).collect())
}

#[test]
fn macros_typedefs_and_includes_work_unedited() -> Result<()> {
    let aligned = device().info().buffer_alignment / 4;
    assert_eq!(masses(&Legacy::default(), 2, 0, None)?, [11.0, 21.0]);
    assert_eq!(masses(&Legacy::default(), 2, aligned, None)?, [11.0, 21.0]);
    assert_eq!(masses(&Legacy::default().with_bias(2).with_weighted(true), 2, 0, Some(0.5))?, [6.0, 11.0]);
    Ok(())
}

#[test]
fn a_launch_that_does_not_suit_the_code_is_refused() -> Result<()> {
    let plain = Legacy::<f32>::default();
    fails_with(masses(&plain, 1, 0, None), &["2 does not divide"]);
    fails_with(masses(&plain, 2, 1, None), &["`input`", "byte 4"]);
    fails_with(masses(&plain, 2, 0, Some(1.0)), &["`weight`", "pass `None`"]);
    fails_with(masses(&plain.clone().with_weighted(true), 2, 0, None), &["`weight`", "`None` was passed"]);
    fails_with(masses(&plain.clone().with_group(1), 2, 0, None), &["[1, 1, 1]", "requires [2, 1, 1]"]);
    fails_with(masses(&plain.clone().with_bias(3), 2, 0, None), &["bias_3.h", "legacy.cl:10"]);
    // SAFETY: the grid is empty.
    fails_with(unsafe { plain.reset(&queue(), 0, &mut queue().zeros(1)?) }, &["`reset`", "#[only_if]"]);
    Ok(())
}

#[test]
fn the_compiler_checks_declarations_against_the_code() {
    #[derive(ClStruct, Clone, Copy)]
    #[cl(extern, name = "pair")]
    #[repr(C)]
    struct Swapped {
        b: f32,
        a: i32,
    }

    #[derive(ClStruct, Clone, Copy)]
    #[cl(extern, name = "pair")]
    #[repr(C)]
    struct Mistyped {
        a: i32,
        b: u32,
    }

    let code = "typedef struct { int a; float b; } pair; void helper(void) {}
        __kernel void k(__global float* values) {}";
    let source = || Source::new("declared").fragment(cl_runtime::Fragment::new("code.cl", code));
    let declared = |param: Param| device().compile(&source().kernel(Kernel::existing("k").param(param)));
    let (float, conflict) = (Layout::of::<f32>, ["conflicting types", "existing_code.rs"]);
    assert!(declared(Param::slice_mut("values", float())).is_ok());
    fails_with(declared(Param::slice("values", float())), &conflict);
    fails_with(declared(Param::slice_mut("values", Layout::of::<i32>())), &conflict);
    fails_with(declared(Param::local("values", float())), &conflict);
    fails_with(declared(Param::value("values", Layout::of::<u64>())), &conflict);
    fails_with(
        declared(Param::slice_mut("values", Layout::of::<u8>()).c_type("__global float*")),
        &["`uchar` in Rust"],
    );
    fails_with(declared(Param::value("values", float()).c_type("__global float*")), &["a value in Rust"]);
    fails_with(declared(Param::local("values", float()).c_type("__global float*")), &["address space"]);
    fails_with(device().compile(&source().kernel(Kernel::existing("missing"))), &["missing"]);
    fails_with(device().compile(&source().uses(Layout::of::<Swapped>())), &["pair.b is at offset 0 in Rust"]);
    fails_with(device().compile(&source().uses(Layout::of::<Mistyped>())), &["pair.b is `uint` in Rust"]);
}

kernel_variant! {
    struct Saved;

    unsafe extern "OpenCL" {
        include!("kernels/saved é/outer.h");

        safe fn sum(out: &mut [u32]) { "if (out_len > 0) out[0] = SUM;" }
    }
}

#[test]
fn files_work_as_people_save_them() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    Saved::default().sum(&queue, 1, &mut out)?;
    assert_eq!(queue.download(&out)?, [42]);
    Ok(())
}
