//! Bandwidth on the device and across the bus, beside hand-written `opencl3`.

#[path = "../examples/reduce/sum.rs"]
mod sum;
mod support;

use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use cl_runtime::Pinned;
use cl_runtime::prelude::*;
use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, ClMem};
use sum::Sum;
use support::{ByHand, race};

const BY_HAND: &str = "__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
    void copy(__global const float4* from, __global float4* to, ulong n) {
        size_t i = get_global_id(0);
        if (i < n) to[i] = from[i];
    }";

kernel_variant! {
    struct Stream;

    unsafe extern "OpenCL" {
        #[work_group(256)]
        safe fn copy(from: &[Float4], to: &mut [Float4]) {
            "size_t i = get_global_id(0); if (i < from_len && i < to_len) to[i] = from[i];"
        }

        #[work_group(256)]
        safe fn count(steps: u32, values: &mut [f32]) {
            r#"
            size_t i = get_global_id(0);
            if (i >= values_len) return;
            float x = values[i];
            for (uint step = 0; step < steps; step++) x += 1;
            values[i] = x;
            "#
        }
    }
}

fn on_the_device(device: &Device, bytes: usize) -> Result<()> {
    let (queue, len, repeats) = (device.queue()?, bytes / 16, if device.info().is_gpu() { 20 } else { 1 });
    let (mut from, mut to, mut workspace) = (queue.zeros(len)?, queue.zeros(len)?, Sum::workspace(&queue)?);
    queue.fill(&mut from, Float4::splat(1.0))?;
    let mut copy = || {
        (0..repeats).try_for_each(|_| Stream::default().copy(&queue, len, &from, &mut to))?;
        Ok(queue.finish()?)
    };
    let mut reduce = || {
        (0..repeats).try_for_each(|_| Sum::<f32>::default().run(&queue, &from.cast()?, &mut workspace))?;
        Ok(queue.finish()?)
    };
    let peer = ByHand::new(device)?;
    let (kernel, mut their_from, their_to) =
        (peer.kernel(BY_HAND, "copy")?, peer.zeros(4 * len)?, peer.zeros::<f32>(4 * len)?);
    // SAFETY: the fill covers the buffer exactly.
    unsafe { peer.queue.enqueue_fill_buffer(&mut their_from, &[1f32], 0, bytes, &[]) }?;
    let mut by_hand = || {
        for _ in 0..repeats {
            // SAFETY: the arguments match the kernel, which stays within `len`.
            unsafe {
                kernel.set_arg(0, &their_from.get())?;
                kernel.set_arg(1, &their_to.get())?;
                kernel.set_arg(2, &(len as u64))?;
                peer.queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &len, &256, &[])?;
            }
        }
        Ok(peer.queue.finish()?)
    };
    let [copy, by_hand, reduce] = race(11, [&mut copy, &mut by_hand, &mut reduce])?;
    ensure!(queue.download(&to.slice(len - 1..)?)? == [Float4::splat(1.0)], "the copy is wrong");
    ensure!((queue.download(&workspace)?[0] / (4 * len) as f32 - 1.0).abs() < 1e-5, "the sum is wrong");
    // A copy moves each byte twice.
    let [copy, by_hand, reduce] =
        [copy / 2.0, by_hand / 2.0, reduce].map(|time| (repeats * bytes) as f64 / time / 1e9);
    println!("copy kernel     {copy:7.1} GB/s  {:.3}x opencl3 ({by_hand:.1})", copy / by_hand);
    println!("reduce          {reduce:7.1} GB/s  {:.3}x opencl3's copy", reduce / by_hand);
    Ok(())
}

fn across_the_bus(device: &Device, bytes: usize) -> Result<()> {
    let (queue, peer) = (device.queue()?, ByHand::new(device)?);
    let (mut pinned, mut pageable, mut ours) =
        (device.pinned::<u8>(bytes)?, vec![1u8; bytes], queue.zeros(bytes)?);
    let (mut theirs, mut address) = (peer.zeros::<u8>(bytes)?, null_mut());
    // SAFETY: the mapping blocks, covers the buffer, and is used only while that lives.
    let (staging, host) = unsafe {
        let staging =
            opencl3::memory::Buffer::<u8>::create(&peer.context, CL_MEM_ALLOC_HOST_PTR, bytes, null_mut())?;
        peer.queue.enqueue_map_buffer(
            &staging,
            1,
            CL_MAP_READ | CL_MAP_WRITE,
            0,
            bytes,
            &mut address,
            &[],
        )?;
        address.cast::<u8>().write_bytes(0, bytes);
        (staging, std::slice::from_raw_parts_mut(address.cast::<u8>(), bytes))
    };
    let mut plain = queue.zeros(bytes)?;
    let up = race(
        11,
        [
            &mut || Ok(queue.write(&mut ours, &pinned)?),
            // SAFETY: the copy blocks, and both sides are equally long.
            &mut || Ok(unsafe { peer.queue.enqueue_write_buffer(&mut theirs, 1, 0, host, &[]) }?.wait()?),
            &mut || Ok(queue.write(&mut plain, &pageable)?),
        ],
    )?;
    let down = race(
        11,
        [
            &mut || Ok(queue.read(&ours, &mut pinned)?),
            // SAFETY: as above.
            &mut || Ok(unsafe { peer.queue.enqueue_read_buffer(&theirs, 1, 0, host, &[]) }?.wait()?),
            &mut || Ok(queue.read(&plain, &mut pageable)?),
        ],
    )?;
    for (name, times) in [("upload", up), ("download", down)] {
        let [ours, by_hand, pageable] = times.map(|time| bytes as f64 / time / 1e9);
        println!(
            "pinned {name:<8} {ours:7.1} GB/s  {:.3}x opencl3 ({by_hand:.1}); pageable {pageable:.1}",
            ours / by_hand
        );
    }
    // SAFETY: `host` is not used again.
    unsafe { peer.queue.enqueue_unmap_mem_object(staging.get(), address, &[]) }?.wait()?;
    Ok(())
}

/// Chunks that each go up, through a kernel and down again, on the three queues given for those stages.
struct Pipeline {
    queues: [Queue; 3],
    chunks: Vec<(Pinned<f32>, Buffer<f32>, Pinned<f32>)>,
    steps: u32,
}

impl Pipeline {
    fn new(queues: [Queue; 3], bytes: usize, steps: u32) -> Result<Self> {
        const CHUNKS: usize = 16;
        let (device, len) = (queues[0].device(), bytes / CHUNKS / 4);
        let chunk = |_| Ok((device.pinned(len)?, queues[0].zeros(len)?, device.pinned(len)?));
        Ok(Self { chunks: (0..CHUNKS).map(chunk).collect::<Result<_>>()?, queues, steps })
    }

    fn run(&mut self) -> Result<()> {
        let ([up, compute, down], mut started) = (&self.queues, Vec::new());
        for (input, mut buffer, output) in self.chunks.drain(..) {
            let upload = up.write_async(&mut buffer, input)?;
            Stream::default().count(compute, buffer.len(), self.steps, &mut buffer)?;
            started.push((upload, down.read_async(&buffer, output)?, buffer));
        }
        for (upload, download, buffer) in started {
            let (input, mut output) = (upload.wait()?, download.wait()?);
            ensure!(output.last_mut().map(std::mem::take) == Some(self.steps as f32), "a chunk is wrong");
            self.chunks.push((input, buffer, output));
        }
        Ok(())
    }
}

fn pipelines(device: &Device, bytes: usize, steps: u32) -> Result<()> {
    let only = device.queue()?;
    let mut one = Pipeline::new([only.clone(), only.clone(), only], bytes, steps)?;
    let mut three = Pipeline::new([device.queue()?, device.queue()?, device.queue()?], bytes, steps)?;
    let [one, three] = race(11, [&mut || one.run(), &mut || three.run()])?.map(|time| time * 1e3);
    println!(
        "three queues    {three:7.1} ms    {:.2}x as fast as one ({one:.1}), {steps} additions",
        one / three
    );
    Ok(())
}

fn main() -> Result<()> {
    let device = Device::best()?;
    let bytes = if device.info().is_gpu() { 1 << 30 } else { 1 << 27 };
    println!("{device}, {} MiB", bytes >> 20);
    on_the_device(&device, bytes)?;
    across_the_bus(&device, bytes / 4)?;
    // From a kernel that costs nothing, so that the bus is the limit, to one that takes as long as a copy.
    let steps = if device.info().is_gpu() { [1, 1000, 2500] } else { [1, 2, 4] };
    steps.into_iter().try_for_each(|steps| pipelines(&device, bytes / 2, steps))
}
