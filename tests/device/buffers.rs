//! Views, copies, fills, mappings and casts, in every kind of memory.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::kernels::{Basics, accumulate, churned, slow_rounds};
use crate::support::{device, fails_with, memory_kinds, queue};

fn mappable_kinds() -> impl Iterator<Item = MemoryKind> {
    memory_kinds().into_iter().filter(|kind| *kind != MemoryKind::UsmDevice)
}

#[test]
fn a_view_starts_at_any_element() -> Result<()> {
    let (queue, basics) = (queue(), Basics::default());
    for kind in memory_kinds() {
        let mut values = queue.upload_in(kind, &[0, 1, 2, 3, 4, 5, 6, 7])?;
        basics.add(&queue, 100, 10, &mut values.slice_mut(1..7)?.slice_mut(2..=3)?)?;
        let (front, mut back) = values.split_at_mut(5)?;
        basics.mix(&queue, 100, &front.slice(1..)?, &front.slice(2..)?, &mut back)?;
        assert_eq!(queue.download(&values)?, [0, 1, 2, 13, 14, 5, 19, 53], "{kind:?}");

        queue.write(&mut values.slice_mut(1..3)?, &[8, 9])?;
        let mut part = [0; 3];
        queue.read(&values.slice(1..4)?, &mut part)?;
        assert_eq!(part, [8, 9, 13], "{kind:?}");
    }
    Ok(())
}

#[test]
fn all_kinds_mix_in_launches_and_copies() -> Result<()> {
    let queue = queue();
    for from in memory_kinds() {
        for to in memory_kinds() {
            let (source, mut target) = (queue.upload_in(from, &[1, 2, 3, 4])?, queue.zeros_in(to, 6)?);
            queue.copy(&source.slice(1..)?, &mut target.slice_mut(3..)?)?;
            Basics::default().mix(&queue, 2, &source, &queue.upload(&[10, 20])?, &mut target)?;
            assert_eq!(queue.download(&target)?, [13, 26, 0, 2, 3, 4], "{from:?} to {to:?}");
        }
    }
    Ok(())
}

#[test]
fn fill_takes_any_element_size_and_start() -> Result<()> {
    fn check<const N: usize>(kind: MemoryKind) -> Result<()> {
        let (queue, value) = (queue(), std::array::from_fn::<u8, N, _>(|index| index as u8 | 1));
        let len = 20_000 / N + 3;
        let mut buffer = queue.zeros_in::<[u8; N]>(kind, len)?;
        queue.fill(&mut buffer.slice_mut(1..len - 1)?, value)?;
        let expected = [vec![[0; N]], vec![value; len - 2], vec![[0; N]]].concat();
        assert!(queue.download(&buffer)? == expected, "{N} bytes in {kind:?}");
        Ok(())
    }
    let sizes = [check::<1>, check::<3>, check::<16>, check::<48>, check::<128>, check::<256>, check::<5000>];
    memory_kinds().into_iter().try_for_each(|kind| sizes.iter().try_for_each(|check| check(kind)))
}

#[test]
fn empty_buffers_and_grids_are_fine() -> Result<()> {
    let (queue, basics) = (queue(), Basics::default());
    for kind in memory_kinds() {
        let (mut empty, mut one) = (queue.upload_in::<u32>(kind, &[])?, queue.upload_in(kind, &[1])?);
        basics.add(&queue, 8, 1, &mut empty)?;
        basics.add(&queue, 8, 1, &mut one.slice_mut(1..)?)?;
        basics.add(&queue, [4, 0], 1, &mut one)?;
        queue.fill(&mut empty, 3)?;
        queue.copy(&one.slice(..0)?, &mut empty)?;
        assert_eq!((queue.download(&empty)?, queue.download(&one)?), (vec![], vec![1]));
        assert!(queue.download_async(&empty)?.wait()?.is_empty());
    }
    assert!(queue.map(&queue.zeros::<u8>(0)?)?.is_empty() && device().pinned::<u8>(0)?.is_empty());
    Ok(())
}

#[test]
fn a_mapping_waits_for_the_device_and_is_seen_by_it() -> Result<()> {
    let (queue, basics, rounds) = (queue(), Basics::default(), slow_rounds());
    for kind in mappable_kinds() {
        let mut values = queue.zeros_in(kind, 64)?;
        basics.churn(&queue, 64, rounds, &mut values)?;
        let (first, second) = (queue.map(&values)?, queue.map(&values)?);
        drop(first);
        assert_eq!(*second, [churned(0, rounds); 64], "{kind:?}");
        drop(second);
        queue.map_mut(&mut values.slice_mut(1..3)?)?.copy_from_slice(&[5, 6]);
        basics.add(&queue, 64, 1, &mut values)?;
        assert_eq!(queue.download(&values)?[1..3], [6, 7], "{kind:?}");
    }
    Ok(())
}

#[test]
fn read_guards_may_overlap_in_any_way() -> Result<()> {
    let queue = queue();
    for kind in mappable_kinds() {
        let mut values = queue.zeros_in::<u32>(kind, 64)?;
        for round in 0..100 {
            queue.fill(&mut values, round)?;
            let views = [0..64, 0..8, 0..8, 4..40, 4..5].map(|range| values.slice(range).unwrap());
            let mut guards = views.iter().map(|view| queue.map(view)).collect::<Result<Vec<_>>>()?;
            while !guards.is_empty() {
                assert!(guards.iter().all(|guard| guard.iter().all(|value| *value == round)), "{kind:?}");
                guards.remove(round as usize % guards.len());
            }
        }
    }
    Ok(())
}

#[test]
fn an_existing_kernel_runs_on_views_again_and_again() -> Result<()> {
    let (queue, step) = (queue(), device().info().buffer_alignment / 4);
    let (ones, mut values) = (queue.upload(&vec![1; 4 * step])?, queue.zeros(4 * step)?);
    let mut expected = vec![0; 4 * step];
    for round in 0..2000 {
        let range = round % 3 * step..round % 3 * step + 5;
        accumulate(&queue, &ones, &mut values.slice_mut(range.clone())?)?;
        expected[range].iter_mut().for_each(|value| *value += 1);
        assert_eq!(queue.download(&values)?, expected);
    }
    Ok(())
}

#[test]
fn forgetting_a_mapping_is_harmless() -> Result<()> {
    let queue = queue();
    for kind in mappable_kinds() {
        let mut values = queue.upload_in(kind, &[1, 2])?;
        let mut mapped = queue.map_mut(&mut values)?;
        mapped[0] = 5;
        std::mem::forget(mapped);
        Basics::default().add(&queue, 2, 1, &mut values)?;
        assert_eq!(queue.download(&values)?, [6, 3], "{kind:?}");
    }
    Ok(())
}

#[test]
fn a_buffer_with_a_mapped_part_is_not_launched() -> Result<()> {
    let queue = queue();
    let mut values = queue.zeros::<u32>(8)?;
    let (mut front, mut back) = values.split_at_mut(4)?;
    let mut mapped = queue.map_mut(&mut front)?;
    fails_with(Basics::default().add(&queue, 4, 1, &mut back), &["mapped", "drop that guard"]);
    mapped[0] = 9;
    drop(mapped);
    Basics::default().add(&queue, 4, 1, &mut back)?;
    assert_eq!(queue.download(&values)?, [9, 0, 0, 0, 1, 1, 1, 1]);
    Ok(())
}

#[test]
fn memory_may_be_dropped_while_a_kernel_uses_it() -> Result<()> {
    let (queue, basics, rounds) = (queue(), Basics::default(), slow_rounds());
    for kind in memory_kinds() {
        let (mut doomed, mut out) = (queue.zeros_in(kind, 64)?, queue.zeros(64)?);
        basics.churn(&queue, 64, rounds, &mut doomed)?;
        basics.mix(&queue, 64, &doomed, &doomed, &mut out)?;
        drop(doomed);
        // A new allocation would take the place of one that was freed too early.
        let successor = device().queue()?.upload_in(kind, &[7u32; 64])?;
        assert_eq!(queue.download(&out)?, [churned(0, rounds).wrapping_mul(4); 64], "{kind:?}");
        assert_eq!(queue.download(&successor)?, [7; 64], "{kind:?}");
    }
    Ok(())
}

#[test]
fn a_launch_gets_the_new_buffer_that_took_a_freed_ones_place() -> Result<()> {
    let (queue, basics) = (device().separate().queue()?, Basics::default());
    for kind in memory_kinds() {
        for round in 0..20 {
            let mut values = queue.upload_in(kind, &[round; 4])?;
            basics.add(&queue, 4, 1, &mut values)?;
            basics.add(&queue, 4, 1, &mut values.slice_mut(2..)?)?;
            basics.add(&queue, 4, 2, &mut values.slice_mut(3..)?)?;
            assert_eq!(queue.download(&values)?, [1, 1, 2, 4].map(|added| round + added), "{kind:?}");
        }
    }
    Ok(())
}

#[test]
fn casts_need_whole_aligned_elements() -> Result<()> {
    let queue = queue();
    let mut vectors = queue.upload(&[Uint4::new(1, 2, 3, 4); 2])?;
    Basics::default().add(&queue, 5, 10, &mut vectors.cast_mut()?)?;
    assert_eq!(queue.download(&vectors)?[1], Uint4::new(11, 2, 3, 4));
    let words = vectors.cast::<u32>()?;
    fails_with(words.slice(..3)?.cast::<Uint2>(), &["12 bytes", "8-byte"]);
    fails_with(words.slice(1..3)?.cast::<Uint2>(), &["byte 4", "alignment, 8"]);
    Ok(())
}

#[test]
fn wrong_ranges_lengths_and_devices_are_errors() -> Result<()> {
    let queue = queue();
    let mut values = queue.upload(&[1, 2, 3])?;
    fails_with(values.slice(2..5), &["2..5", "3 elements"]);
    fails_with(values.slice(..=usize::MAX), &["3 elements"]);
    fails_with(values.split_at_mut(4), &["3 elements"]);
    fails_with(queue.write(&mut values, &[0; 4]), &["4 elements", "has 3"]);
    fails_with(queue.read(&values, &mut [0; 2]), &["3 elements", "has 2"]);
    fails_with(values.device_ptr(), &["SVM or USM"]);

    let stranger = device().separate().queue()?;
    fails_with(Basics::default().add(&stranger, 3, 1, &mut values), &["`values`", "another device"]);
    fails_with(stranger.download(&values), &["another device"]);
    fails_with(stranger.map(&values), &["another device"]);
    assert_eq!(queue.download(&values)?, [1, 2, 3]);
    Ok(())
}
