//! Threads, queues and buffers at random, against a model on the host.

use std::sync::RwLock;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::kernels::{Basics, accumulate, churned};
use crate::support::{device, memory_kinds, queue};

const BUFFERS: usize = 8;

struct Modelled {
    buffer: Buffer<u32>,
    model: Vec<u32>,
}

/// The elements between two places where an existing kernel's view may start.
fn stride() -> usize {
    device().info().buffer_alignment / size_of::<u32>()
}

/// Holds several read guards at once, on the given queues, and drops them in any order.
fn overlap_guards(random: &mut fastrand::Rng, queues: &[Queue], source: &Modelled) -> Result<()> {
    // Few places, so that equal starts and equal ranges are common.
    let ranges = [(); 4].map(|()| random.usize(..3) * 8..random.usize(3..6) * 8);
    let views = ranges.iter().map(|range| source.buffer.slice(range.clone())).collect::<Result<Vec<_>>>()?;
    let mut guards = Vec::new();
    for (view, range) in views.iter().zip(ranges) {
        guards.push((queues[random.usize(..queues.len())].map(view)?, range));
    }
    random.shuffle(&mut guards);
    for (guard, range) in guards {
        assert_eq!(*guard, source.model[range], "{:?}", source.buffer.kind());
    }
    Ok(())
}

fn step(random: &mut fastrand::Rng, queue: &Queue, queues: &[Queue], all: &[RwLock<Modelled>]) -> Result<()> {
    // Locks are taken in the order of their index.
    let (low, high) = (random.usize(..BUFFERS / 2), random.usize(BUFFERS / 2..BUFFERS));
    let (source, mut target) = if random.bool() {
        (all[low].read().unwrap(), all[high].write().unwrap())
    } else {
        let target = all[low].write().unwrap();
        (all[high].read().unwrap(), target)
    };
    let (len, action) = (source.model.len(), random.u8(..13));
    let start = if action == 8 || action == 9 { random.usize(..3) * stride() } else { random.usize(..len) };
    let (range, value, basics) = (start..random.usize(start..=len), random.u32(..), Basics::default());
    let Modelled { buffer, model } = &mut *target;
    let (input, input_model) = (source.buffer.slice(range.clone())?, &source.model[range.clone()]);
    let (mut view, model) = (buffer.slice_mut(range.clone())?, &mut model[range]);
    let grid = Grid::new(len).local(8);
    match action {
        0 => {
            basics.churn(queue, grid, value % 20, &mut view)?;
            model.iter_mut().for_each(|x| *x = churned(*x, value % 20));
        }
        1 | 2 => {
            basics.mix(queue, grid, &input, &input, &mut view)?;
            model.iter_mut().zip(input_model).for_each(|(x, input)| *x = input.wrapping_mul(4));
        }
        3 => {
            queue.copy(&input, &mut view)?;
            model.copy_from_slice(input_model);
        }
        4 => {
            queue.fill(&mut view, value)?;
            model.fill(value);
        }
        5 => {
            model.fill_with(|| random.u32(..));
            drop(queue.write_async(&mut view, model.to_vec())?);
        }
        6 if view.kind() != MemoryKind::UsmDevice && input.kind() != MemoryKind::UsmDevice => {
            queue.map_mut(&mut view)?.copy_from_slice(&queue.map(&input)?);
            model.copy_from_slice(input_model);
        }
        7 => {
            let mut successor = queue.zeros_in(buffer.kind(), len)?;
            queue.copy(buffer, &mut successor)?;
            *buffer = successor;
        }
        8 | 9 => {
            accumulate(queue, &input, &mut view)?;
            model.iter_mut().zip(input_model).for_each(|(x, input)| *x = x.wrapping_add(*input));
        }
        10 if input.kind() != MemoryKind::UsmDevice => overlap_guards(random, queues, &source)?,
        11 if view.kind() != MemoryKind::UsmDevice => {
            let middle = random.usize(..=model.len());
            let (mut front, mut back) = view.split_at_mut(middle)?;
            let (mut back, mut front) = (queue.map_mut(&mut back)?, queues[0].map_mut(&mut front)?);
            front.iter_mut().chain(back.iter_mut()).for_each(|x| *x ^= value);
            model.iter_mut().for_each(|x| *x ^= value);
        }
        _ => assert_eq!(queue.download(&input)?, input_model, "{:?}", input.kind()),
    }
    Ok(())
}

#[test]
fn random_work_matches_the_model() -> Result<()> {
    let (queues, kinds) = ([queue(), queue(), queue()], memory_kinds());
    let steps = if device().info().vendor == Vendor::Oclgrind { 200 } else { 2000 };
    let mut all = Vec::new();
    for kind in kinds.iter().cycle().take(BUFFERS) {
        let model: Vec<u32> = (0..3 * stride().max(32) as u32).collect();
        all.push(RwLock::new(Modelled { buffer: queues[0].upload_in(*kind, &model)?, model }));
    }
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let (all, queues, mut random) = (&all, &queues, fastrand::Rng::with_seed(seed));
            scope.spawn(move || {
                for _ in 0..steps {
                    // Now and then a queue of its own, which ends at once.
                    let queue = queues.get(random.usize(..4)).cloned().unwrap_or_else(queue);
                    step(&mut random, &queue, queues, all).unwrap();
                }
            });
        }
    });
    for modelled in all {
        let Modelled { buffer, model } = modelled.into_inner().unwrap();
        assert_eq!(queues[0].download(&buffer)?, model);
    }
    Ok(())
}
