//! Parameters that may be `NULL`, point to one element, or are the same memory as another.

use cl_runtime::prelude::*;
use cl_runtime::{Arg, Kernel, Layout, Param, Result};

use crate::support::{device, fails_with, memory_kinds, queue};

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Line {
    slope: u32,
    intercept: u32,
}

/// The macro cannot see that this is an image.
type Picture = Image2d<Float4>;

kernel_variant! {
    struct Generated<I: Integer> {
        table: Space = Space::Auto,
    }

    unsafe extern "OpenCL" {
        safe fn weigh(#[space(table)] weights: Option<&[I]>, total: &mut I, count: Option<&mut I>) {
            r#"
            *total = weights ? 100 : 0;
            for (size_t i = 0; i < weights_len; i++) *total += weights[i];
            if (count) *count = weights_len;
            "#
        }

        safe fn apply(line: &Line, x: &mut u32) { "*x = line->slope * *x + line->intercept;" }

        fn shift(input: &[u32], output: &mut [u32]) {
            "for (size_t i = 1; i < input_len; i++) output[i] = input[i - 1] + 1;"
        }

        #[only_if(device.images)]
        #[allow(dead_code, reason = "it only has to compile")]
        safe fn ignore(picture: &Picture) { "" }
    }
}

kernel_variant! {
    struct Existing;

    unsafe extern "OpenCL" {
        source!(
            "__kernel void add_to(__global const uint* amount, __global uint* first, __global uint* second) {
                *first += amount ? *amount : 1000;
                if (second) *second *= 2;
            }"
        );

        fn add_to(amount: Option<&u32>, first: &mut u32, second: Option<&mut [u32]>);
    }
}

#[test]
fn none_is_null_and_has_no_elements() -> Result<()> {
    let queue = queue();
    for table in [Space::Global, Space::Constant] {
        let variant = Generated::<u32>::default().with_table(table);
        for kind in memory_kinds() {
            let (weights, mut out) = (queue.upload_in(kind, &[1, 2, 4])?, queue.zeros_in(kind, 2)?);
            let mut weigh = |weights: Option<&DeviceSlice<u32>>, counts: bool| {
                let (mut total, mut count) = out.split_at_mut(1)?;
                variant.weigh(&queue, 1, weights, &mut total, counts.then_some(&mut count))?;
                queue.download(&out)
            };
            assert_eq!(weigh(Some(&weights.slice(1..)?), true)?, [106, 2], "{kind:?}");
            assert_eq!(weigh(None, false)?, [0, 2], "{kind:?}");
            assert_eq!(weigh(Some(&weights), false)?, [107, 2], "{kind:?}");
            assert_eq!(weigh(None, true)?, [0, 0], "{kind:?}");
            assert_eq!(weigh(Some(&weights.slice(..0)?), true)?, [100, 0], "{kind:?}");
        }
    }
    Ok(())
}

#[test]
fn a_reference_takes_exactly_one_element() -> Result<()> {
    let (queue, variant) = (queue(), Generated::<u32>::default());
    let (line, mut xs) = (queue.upload(&[Line { slope: 3, intercept: 1 }])?, queue.upload(&[5, 6])?);
    variant.apply(&queue, 1, &line, &mut xs.slice_mut(1..)?)?;
    fails_with(variant.apply(&queue, 1, &line, &mut xs), &["`x`", "one element", "given 2"]);
    fails_with(variant.apply(&queue, 1, &line.slice(1..)?, &mut xs.slice_mut(1..)?), &["`line`", "given 0"]);
    assert_eq!(queue.download(&xs)?, [5, 19]);
    Ok(())
}

#[test]
fn an_existing_kernel_takes_null_and_one_buffer_twice() -> Result<()> {
    let (queue, existing) = (queue(), Existing::default());
    let (amount, mut values) = (queue.upload(&[5])?, queue.upload(&[1, 7])?);
    // SAFETY: the kernel tests both optional pointers, touches one element of each, and has no `restrict`.
    unsafe {
        existing.add_to(&queue, 1, None, &mut values.slice_mut(..1)?, None)?;
        let mut front = values.slice_mut(..1)?;
        let [mut first, mut second] = front.aliases();
        existing.add_to(&queue, 1, Some(&amount), &mut first, Some(&mut second))?;
    }
    assert_eq!(queue.download(&values)?, [2012, 7]);
    Ok(())
}

#[test]
fn a_kernel_reads_through_one_alias_what_it_wrote_through_another() -> Result<()> {
    let queue = queue();
    for kind in memory_kinds() {
        let mut values = queue.upload_in(kind, &[9, 3, 0, 0, 0])?;
        let mut view = values.slice_mut(1..)?;
        // SAFETY: one work-item runs, within equal lengths, and neither pointer is `restrict`.
        unsafe {
            let [input, mut output] = view.aliases();
            Generated::<u32>::default().shift(&queue, 1, &input, &mut output)?;
        }
        assert_eq!(queue.download(&values)?, [9, 3, 4, 5, 6], "{kind:?}");
    }
    Ok(())
}

#[test]
fn at_run_time_only_a_nullable_slice_takes_null() -> Result<()> {
    let (queue, uint) = (queue(), Layout::of::<u32>);
    let kernel = Kernel::new("is_null", cl_source!("*out = !maybe;"))
        .param(Param::slice("maybe", uint()).nullable())
        .param(Param::slice_mut("out", uint()).single());
    let (program, mut out) =
        (device().compile(&Source::new("nulls").kernel(kernel))?, queue.zeros::<u32>(1)?);
    // SAFETY: the kernel writes its one element.
    let launch = |args: &[Arg]| unsafe { program.launch(&queue, "is_null", 1, args) };
    launch(&[Arg::null(), Arg::slice_mut(&mut out)])?;
    assert_eq!(queue.download(&out)?, [1]);
    fails_with(launch(&[Arg::null(), Arg::null()]), &["`out`", "given `null`"]);

    let by_value = Kernel::new("k", cl_source!("")).param(Param::value("x", uint()).nullable());
    fails_with(device().compile(&Source::new("nulls").kernel(by_value)), &["`x`", "only a slice"]);
    Ok(())
}
