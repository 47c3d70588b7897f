//! Pointers in SVM and USM, and what the driver is told about them.

use cl_runtime::prelude::*;
use cl_runtime::{Arg, Error, Kernel, Layout, Param, Result};

use crate::kernels::{Basics, churned, slow_rounds};
use crate::support::{device, fails_with, has, logs_of, memory_kinds, queue};

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Link {
    next: DevicePtr<Link>,
    value: DevicePtr<u32>,
}

kernel_variant! {
    struct Walk;

    unsafe extern "OpenCL" {
        fn sum(first: DevicePtr<Link>, reach: Indirect, out: &mut [u32]) {
            "for (__global Link* link = first; link; link = link->next) out[0] += *link->value;"
        }

        fn churn(link: Link, rounds: u32, reach: Indirect) {
            "for (uint i = 0; i < rounds; i++) *link.value = (*link.value ^ *link.value >> 7) * 1664525 + \
             1013904223;"
        }
    }
}

/// Walks a list that points into the middle of other memory, and returns the log.
fn walk(kind: MemoryKind, lists_memory: bool) -> Result<String> {
    let queue = queue();
    let (values, mut links) = (queue.upload_in(kind, &[1u32, 20, 300])?, queue.zeros_in::<Link>(kind, 2)?);
    let (head, value) = (links.slice(1..)?.device_ptr()?, values.device_ptr()?);
    let last = Link { next: DevicePtr::NULL, value: value.wrapping_add(2) };
    let first = Link { next: links.device_ptr()?, value: value.wrapping_add(1) };
    queue.write(&mut links, &[last, first])?;
    let reach =
        if lists_memory { Indirect::new().reads(&values).reads(&links) } else { Indirect::new().any(kind) };
    let mut out = queue.zeros(1)?;
    // SAFETY: every pointer is into `values` or `links`, which the launch reaches.
    let log = logs_of(|| unsafe { Walk::default().sum(&queue, 1, head, reach, &mut out) }.unwrap());
    assert_eq!(queue.download(&out)?, [320], "{kind:?}");
    Ok(log)
}

#[test]
fn svm_that_a_kernel_reaches_is_named_to_the_driver() -> Result<()> {
    for (capability, kind) in [("svm", MemoryKind::SvmCoarse), ("fine-svm", MemoryKind::SvmFine)] {
        if has(capability) {
            let log = walk(kind, true)?;
            assert!(log.contains("\"CL_KERNEL_EXEC_INFO_SVM_PTRS\" values=2"), "{log}");
        }
    }
    Ok(())
}

#[test]
fn usm_gets_the_flag_of_its_kind_and_its_list() -> Result<()> {
    if !has("usm") {
        return Ok(());
    }
    let kinds =
        [(MemoryKind::UsmHost, "HOST"), (MemoryKind::UsmDevice, "DEVICE"), (MemoryKind::UsmShared, "SHARED")];
    for (kind, name) in kinds {
        for lists_memory in [true, false] {
            let log = walk(kind, lists_memory)?;
            assert!(
                log.contains(&format!("INDIRECT_{name}_ACCESS")) && log.matches("INDIRECT_").count() == 1,
                "{log}"
            );
            assert_eq!(log.contains("USM_PTRS_INTEL\" values=2"), lists_memory, "{log}");
        }
    }
    Ok(())
}

#[test]
fn other_queues_and_frees_wait_for_indirect_writes() -> Result<()> {
    let (writer, reader, rounds) = (queue(), queue(), slow_rounds() * 10);
    for kind in memory_kinds().into_iter().skip(1) {
        let is_usm = !matches!(kind, MemoryKind::SvmCoarse | MemoryKind::SvmFine);
        let mut values = reader.upload_in(kind, &[0u32])?;
        let link = Link { next: DevicePtr::NULL, value: values.device_ptr()? };
        let launch = |values: &mut Buffer<u32>| {
            let reach = if is_usm { Indirect::new().any(kind) } else { Indirect::new().writes(values) };
            // SAFETY: the pointer is into `values`, which the launch reaches.
            unsafe { Walk::default().churn(&writer, 1, link, rounds, reach) }
        };
        launch(&mut values)?;
        assert_eq!(reader.download(&values)?, [churned(0, rounds)], "{kind:?}");
        launch(&mut values)?;
        drop(values);
        let successor = reader.upload_in(kind, &[7u32])?;
        writer.finish()?;
        assert_eq!(reader.download(&successor)?, [7], "{kind:?}");
    }
    Ok(())
}

#[test]
fn a_free_waits_for_a_launch_that_got_only_an_empty_view() -> Result<()> {
    let (other, queue, basics) = (queue(), queue(), Basics::default());
    let mut slow = queue.zeros(64)?;
    for kind in memory_kinds().into_iter().skip(1) {
        for len in [0, 4] {
            let mut doomed = other.zeros_in::<u32>(kind, len)?;
            basics.churn(&queue, 64, slow_rounds() * 10, &mut slow)?;
            let earlier = queue.download_async(&slow)?;
            basics.add(&queue, 64, 1, &mut doomed.slice_mut(len..)?)?;
            drop(doomed);
            assert!(earlier.is_done(), "{kind:?} of {len} elements was freed before its launch ran");
        }
    }
    Ok(())
}

#[test]
fn the_run_time_api_mixes_kinds_too() -> Result<()> {
    let (queue, word) = (queue(), Layout::of::<u32>);
    let code = cl_source!("__kernel void gather(__global const uint* a, __global uint* out) { *out += *a; }");
    let kernel =
        Kernel::existing("gather").param(Param::slice("a", word())).param(Param::slice_mut("out", word()));
    let program = device().compile(&Source::new("gather").fragment(code).kernel(kernel))?;
    let (mut out, kinds) = (queue.zeros::<u32>(1)?, memory_kinds());
    for kind in &kinds {
        // A pointer may be to any element, even for existing code.
        let values = queue.upload_in(*kind, &[1u32, 1])?;
        let view = values.slice(usize::from(*kind != MemoryKind::Buffer)..)?;
        // SAFETY: both have an element.
        unsafe { program.launch(&queue, "gather", 1, &[Arg::slice(&view), Arg::slice_mut(&mut out)]) }?;
    }
    assert_eq!(queue.download(&out)?, [kinds.len() as u32]);
    Ok(())
}

#[test]
fn a_missing_kind_names_its_feature() -> Result<()> {
    let queue = queue();
    for (kind, feature) in [
        (MemoryKind::SvmCoarse, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"),
        (MemoryKind::SvmFine, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"),
        (MemoryKind::UsmShared, "cl_intel_unified_shared_memory"),
    ] {
        match queue.zeros_in::<u32>(kind, 1) {
            Ok(mut values) => Basics::default().add(&queue, 1, 1, &mut values)?,
            refused => assert!(matches!(fails_with(refused, &[feature]), Error::Unsupported { .. })),
        }
    }
    if has("usm") {
        fails_with(queue.map(&queue.zeros_in::<u32>(MemoryKind::UsmDevice, 1)?), &["device USM"]);
    }
    Ok(())
}
