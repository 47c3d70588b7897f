//! Long runs leave memory and handles flat. It is a program of its own, so that nothing else allocates.

mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering};

use cl_runtime::Result;
use cl_runtime::prelude::*;

static HEAP: AtomicIsize = AtomicIsize::new(0);

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.fetch_add(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

kernel_variant! {
    struct Count { step: u32 = 1 }

    unsafe extern "OpenCL" {
        #[work_group(1)]
        safe fn count(total: &mut [u32]) { "if (total_len > 0) total[0] += STEP;" }
    }
}

#[kernel]
fn count_at(indices: &[u32], counts: &mut [u32]) {
    counts[indices[0] as usize] += 1;
}

/// Rust's heap bytes; the context's references, which most drivers take for each object; and where the
/// system tells them, the resident bytes and the open files.
fn usage(device: &Device) -> Result<[isize; 4]> {
    device.flush_cache();
    let references =
        opencl3::context::context::get_context_info(device.raw_context()?, 0x1080).unwrap().to_uint();
    let pages = std::fs::read_to_string("/proc/self/statm")
        .ok()
        .and_then(|text| text.split(' ').nth(1)?.parse().ok());
    let files = std::fs::read_dir("/proc/self/fd").map_or(0, Iterator::count);
    Ok([HEAP.load(Ordering::Relaxed), references as isize, pages.unwrap_or(0) * 4096, files as isize])
}

/// Runs `round` to warm up, then ten times more.
fn assert_flat(name: &str, device: &Device, mut round: impl FnMut() -> Result<()>) -> Result<()> {
    round().and_then(|()| round())?;
    let before = usage(device)?;
    (0..10).try_for_each(|_| round())?;
    let after = usage(device)?;
    let growth: [isize; 4] = std::array::from_fn(|index| after[index] - before[index]);
    println!("{name}: heap, references, resident bytes and files grew by {growth:?}");
    // A driver releases a command's objects a moment after it ends.
    assert!(
        growth.iter().zip([2048, 4, 8 << 20, 0]).all(|(grown, slack)| *grown <= slack),
        "{name}: {growth:?}"
    );
    Ok(())
}

#[test]
fn a_million_launches_and_a_cycle_of_variants_leave_nothing_behind() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let device = support::cached_in(folder.path());
    device.configure_cache(|cache| cache.memory_limit = 2);
    let queue = device.queue()?;
    let mut total = queue.zeros(1)?;
    assert_flat("launches", &device, || {
        (0..100).try_for_each(|_| {
            (0..1000).try_for_each(|_| Count::default().count(&queue, 1, &mut total))?;
            queue.finish()
        })
    })?;
    assert_eq!(queue.download(&total)?, [1_200_000]);

    let kinds = support::memory_kinds();
    assert_flat("variants, queues and buffers", &device, || {
        (0..20).try_for_each(|step| {
            let other = device.profiling_queue()?;
            let mut total = other.zeros_in(kinds[step as usize % kinds.len()], 1 << 16)?;
            Count { step: step % 4 }.count(&queue, 1, &mut total)?;
            assert_eq!(other.download_async(&total)?.wait()?[0], step % 4);
            Ok(())
        })
    })?;
    assert!(device.cache_stats().evictions > 200);

    let (indices, mut counts) = (queue.zeros(1)?, queue.zeros(1)?);
    assert_flat("jobs on queues of their own, which could fault", &device, || {
        (0..50).try_for_each(|_| {
            count_at(&device.queue()?, 1, &indices, &mut counts)?;
            queue.download(&counts).map(drop)
        })
    })?;
    assert_flat("launches that could fault, with and without waits", &device, || {
        (0..2000).try_for_each(|_| count_at(&queue, 1, &indices, &mut counts))?;
        (0..100).try_for_each(|_| {
            count_at(&queue, 1, &indices, &mut counts)?;
            queue.download_async(&counts)?.wait().map(drop)
        })
    })
}
