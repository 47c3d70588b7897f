//! Sources and adaptors, alone and in chains.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::cases::{Affine, assert_same, is_simulated, once, with_each_strategy};
use crate::support::{device, memory_kinds, skip};

#[test]
fn map_zip_and_enumerate_match_std() -> Result<()> {
    with_each_strategy(|case| {
        for len in case.lengths() {
            let (xs, ys) =
                (case.values(len, |random| random.i16(..)), case.values(len, |random| random.u8(..)));
            let (queue, factor) = (&case.queue, case.random.i64(-9..9));
            let (on_device, others) = (queue.upload(&xs)?, queue.upload(&ys)?);
            let triples = queue.iter(&on_device).zip(&others).enumerate();
            let found =
                triples.map(device_fn!(|(i, (x, y))| i as i64 * factor + x as i64 * y as i64)).collect()?;
            let expected = (0..len).map(|i| i as i64 * factor + i64::from(xs[i]) * i64::from(ys[i]));
            assert_same(&queue.download(&found)?, &expected.collect::<Vec<_>>());
        }
        Ok(())
    })
}

#[test]
fn scans_keep_the_order_of_an_operator_that_does_not_commute() -> Result<()> {
    with_each_strategy(|case| {
        for len in [case.lengths(), vec![case.long()]].concat() {
            let (maps, first) = (case.values(len, Affine::random), Affine::random(&mut case.random));
            let (queue, mut so_far) = (&case.queue, first);
            let on_device = queue.upload(&maps)?;
            let found =
                queue.iter(&on_device).exclusive_scan(first, device_fn!(|a, b| a.then(b))).collect()?;
            let before = |map: &Affine| {
                let next = so_far.then(*map);
                std::mem::replace(&mut so_far, next)
            };
            assert_same(&queue.download(&found)?, &maps.iter().map(before).collect::<Vec<_>>());
        }
        Ok(())
    })
}

#[test]
fn an_inclusive_scan_of_tuples_sums_each_segment() -> Result<()> {
    with_each_strategy(|case| {
        for len in case.lengths() {
            let xs = case.values(len, |random| random.u16(..));
            let (queue, on_device) = (&case.queue, case.queue.upload(&xs)?);
            let flagged = queue.iter(&on_device).map(device_fn!(|x| (x % 512 == 0, x)));
            let sums =
                flagged.inclusive_scan(device_fn!(|a, b| if b.0 { b } else { (a.0, a.1.wrapping_add(b.1)) }));
            let found = sums.map(device_fn!(|(_, sum)| sum)).collect()?;
            let expected = xs.iter().scan(0u16, |sum, x| {
                *sum = if x % 512 == 0 { *x } else { sum.wrapping_add(*x) };
                Some(*sum)
            });
            assert_same(&queue.download(&found)?, &expected.collect::<Vec<_>>());
        }
        Ok(())
    })
}

#[test]
fn a_filter_keeps_none_few_half_or_all_in_order() -> Result<()> {
    with_each_strategy(|case| {
        for len in [case.lengths(), vec![case.long()]].concat() {
            let xs = case.values(len, |random| random.u32(..1000));
            let (queue, on_device) = (&case.queue, case.queue.upload(&xs)?);
            for limit in [0, 3, 500, 1000] {
                let kept = || queue.iter(&on_device).filter(device_fn!(move |x| *x < limit));
                let mut expected: Vec<u32> = xs.iter().copied().filter(|x| *x < limit).collect();
                assert_same(&queue.download(&kept().collect()?)?, &expected);

                let (count, mut target) = (expected.len(), queue.upload(&vec![7777; expected.len() + 2])?);
                assert_eq!(kept().write_to(&mut target)?, count);
                expected.extend([7777; 2]);
                assert_same(&queue.download(&target)?, &expected);
            }
        }
        Ok(())
    })
}

#[test]
fn filters_and_scans_can_stand_anywhere_in_a_chain() -> Result<()> {
    once(|case| {
        for len in case.lengths() {
            let xs = case.values(len, |random| random.u64(..100));
            let (queue, on_device) = (&case.queue, case.queue.upload(&xs)?);
            let ranked = queue.iter(&on_device).filter(device_fn!(|x| *x % 3 != 0)).enumerate();
            let weights = ranked
                .filter(device_fn!(|(rank, _)| *rank % 5 != 1))
                .map(device_fn!(|(rank, x)| rank as u64 + x));
            let even_sums =
                weights.inclusive_scan(device_fn!(|a, b| a + b)).filter(device_fn!(|sum| *sum % 2 == 0));

            let ranked = xs.iter().filter(|x| *x % 3 != 0).enumerate();
            let weights = ranked.filter(|(rank, _)| rank % 5 != 1).map(|(rank, x)| rank as u64 + x);
            let sums = weights.scan(0, |sum, weight| {
                *sum += weight;
                Some(*sum)
            });
            let expected: Vec<u64> =
                sums.filter(|sum| sum % 2 == 0).zip(10..).map(|(sum, i)| sum ^ i).collect();

            let paired = queue.range(10..10 + expected.len()).zip(even_sums);
            let found = paired.map(device_fn!(|(i, sum)| sum ^ i as u64)).collect()?;
            assert_same(&queue.download(&found)?, &expected);
        }
        Ok(())
    })
}

#[test]
fn elements_too_large_for_a_tile_are_filtered_and_scanned() -> Result<()> {
    with_each_strategy(|case| {
        let rows = case.values(70, |random| std::array::from_fn::<u32, 80, _>(|_| random.u32(..)));
        let (queue, on_device) = (&case.queue, case.queue.upload(&rows)?);
        let odd = queue.iter(&on_device).filter(device_fn!(|row| row[79] % 2 == 1));
        let found = odd.inclusive_scan(device_fn!(|a, b| if b[0] > a[0] { b } else { a })).collect()?;
        let mut expected: Vec<_> = rows.into_iter().filter(|row| row[79] % 2 == 1).collect();
        (1..expected.len()).for_each(|i| expected[i] = expected[i].max(expected[i - 1]));
        assert_same(&queue.download(&found)?, &expected);
        Ok(())
    })
}

#[test]
fn views_of_every_kind_of_memory_are_read_and_changed_in_place() -> Result<()> {
    once(|case| {
        for kind in memory_kinds() {
            let (queue, mut xs) = (&case.queue, (0..300).collect::<Vec<i32>>());
            let mut on_device = queue.upload_in(kind, &xs)?;
            let (mut left, right) = on_device.split_at_mut(151)?;
            let mut inner = left.slice_mut(2..)?;
            let odd = queue.iter_mut(&mut inner).zip(&right).filter(device_fn!(|(_, y)| *y % 2 == 1));
            odd.for_each(device_fn!(|(x, y)| *x -= 2 * y))?;
            (2..151).filter(|i| (i + 149) % 2 == 1).for_each(|i| xs[i] -= 2 * xs[i + 149]);
            assert_same(&queue.download(&on_device)?, &xs);

            queue.sort(&mut *on_device.slice_mut(1..299)?)?;
            xs[1..299].sort();
            assert_same(&queue.download(&on_device)?, &xs);
        }
        Ok(())
    })
}

#[test]
fn for_each_writes_to_what_it_has_captured() -> Result<()> {
    once(|case| {
        let (queue, mut marks) = (&case.queue, case.queue.zeros::<u32>(10)?);
        let counts = queue.upload(&[2u32, 3, 1, 3])?;
        let starts = queue.iter(&counts).exclusive_scan(0, device_fn!(|a, b| a + b));
        starts.enumerate().for_each(device_fn!(|(i, start)| marks[start as usize] = i as u32 + 1))?;
        assert_eq!(queue.download(&marks)?, [1, 0, 2, 0, 0, 3, 4, 0, 0, 0]);
        Ok(())
    })
}

#[test]
fn a_chain_is_one_pass_and_lengths_and_captures_compile_nothing() -> Result<()> {
    let queue = device().separate().profiling_queue()?;
    let work = |len: usize, limit: u32| -> Result<()> {
        let mut xs = queue.range(0..len).map(device_fn!(|i| i as u32 ^ limit)).collect()?;
        queue.iter(&xs).filter(device_fn!(|x| *x > limit)).collect()?;
        queue.iter(&xs).exclusive_scan(limit, device_fn!(|a, b| a ^ b)).collect()?;
        queue.sort(&mut xs)?;
        queue.take_profile()?;
        queue.iter(&xs).zip(&xs).map(device_fn!(|(x, y)| x * y)).filter(device_fn!(|x| *x > limit)).sum()?;
        let kernels = queue.take_profile()?.entries().iter().filter(|entry| entry.variant.is_some()).count();
        assert!(matches!(kernels, 1 | 2), "one for the pieces, and perhaps one for their totals: {kernels}");
        Ok(())
    };
    work(3, 1)?;
    let compiles = queue.device().cache_stats().compiles;
    work(if is_simulated() { 3000 } else { 300_000 }, 77)?;
    assert_eq!(queue.device().cache_stats().compiles, compiles);
    Ok(())
}

#[test]
fn a_range_may_be_longer_than_32_bits_can_count() -> Result<()> {
    let info = device().info();
    if !info.is_gpu() && !matches!(info.vendor, Vendor::Pocl | Vendor::Intel) {
        skip("four billion items take too long here");
        return Ok(());
    }
    once(|case| {
        let (queue, len) = (&case.queue, (1 << 32) + 1000);
        let rare = queue.range(0..len).filter(device_fn!(|i| *i as u32 == 999));
        assert_eq!(queue.download(&rare.map(device_fn!(|i| i as u64)).collect()?)?, [999, (1 << 32) + 999]);
        assert_eq!(queue.range(0..len).count()?, len);
        Ok(())
    })
}
