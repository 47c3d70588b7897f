//! The ends that give one value, and histograms.

use cl_runtime::Result;
use cl_runtime::algorithms::Summable;
use cl_runtime::prelude::*;

use crate::cases::{Affine, assert_same, is_simulated, once, with_each_strategy};

#[test]
fn sums_wrap_and_counts_match_std() -> Result<()> {
    with_each_strategy(|case| {
        for len in [case.lengths(), vec![case.long()]].concat() {
            let xs = case.values(len, |random| random.i32(..));
            let (queue, on_device) = (&case.queue, case.queue.upload(&xs)?);
            assert_eq!(queue.iter(&on_device).sum()?, xs.iter().fold(0, |sum: i32, x| sum.wrapping_add(*x)));
            let negative = queue.iter(&on_device).filter(device_fn!(|x| *x < 0)).count()?;
            assert_eq!(negative, xs.iter().filter(|x| **x < 0).count());
        }
        Ok(())
    })
}

#[test]
fn a_sum_may_have_more_pieces_than_a_group_has_items() -> Result<()> {
    with_each_strategy(|case| {
        let len = if is_simulated() { 5000 } else { 4_300_000 };
        let sum = case.queue.range(0..len).map(device_fn!(|i| i as u64)).sum()?;
        assert_eq!(sum, len as u64 * (len as u64 - 1) / 2);
        Ok(())
    })
}

#[test]
fn reduce_keeps_the_order_of_an_operator_that_does_not_commute() -> Result<()> {
    with_each_strategy(|case| {
        for len in [case.lengths(), vec![case.long()]].concat() {
            let maps = case.values(len, Affine::random);
            let (queue, on_device) = (&case.queue, case.queue.upload(&maps)?);
            let some = queue.iter(&on_device).filter(device_fn!(|map| map.shift % 8 != 0));
            let expected =
                maps.into_iter().filter(|map| map.shift % 8 != 0).fold(Affine::IDENTITY, Affine::then);
            assert_eq!(some.reduce(Affine::IDENTITY, device_fn!(|a, b| a.then(b)))?, expected, "of {len}");
        }
        Ok(())
    })
}

#[test]
fn float_sums_and_scans_are_close_and_the_same_on_every_run() -> Result<()> {
    with_each_strategy(|case| {
        let len = case.long();
        let xs = case.values(len, |random| random.f32());
        let (queue, on_device) = (&case.queue, case.queue.upload(&xs)?);
        let run = || -> Result<_> {
            let running = queue.iter(&on_device).inclusive_scan(device_fn!(|a, b| a + b)).collect()?;
            Ok((queue.iter(&on_device).sum()?, queue.download(&running)?))
        };
        let ((sum, running), exact) = (run()?, xs.iter().map(|x| f64::from(*x)).sum::<f64>());
        assert!((f64::from(sum) / exact - 1.0).abs() < 2e-6, "{sum} is not {exact}");
        assert!((f64::from(running[len - 1]) / exact - 1.0).abs() < 1e-4);
        for _ in 0..3 {
            let again = run()?;
            assert_eq!(again.0.to_bits(), sum.to_bits());
            assert_same(&again.1, &running);
        }
        Ok(())
    })
}

#[test]
fn ties_go_to_the_first_least_and_the_last_greatest() -> Result<()> {
    with_each_strategy(|case| {
        for len in case.lengths() {
            let xs = case.values(len, |random| random.i8(..));
            let (queue, on_device) = (&case.queue, case.queue.upload(&xs)?);
            let (found, expected) =
                (|| queue.iter(&on_device).enumerate(), || xs.iter().copied().enumerate());
            assert_eq!(
                found().min_by_key(device_fn!(|(_, x)| *x / 8))?,
                expected().min_by_key(|(_, x)| *x / 8)
            );
            assert_eq!(
                found().max_by_key(device_fn!(|(_, x)| *x > 0))?,
                expected().max_by_key(|(_, x)| *x > 0)
            );
        }
        Ok(())
    })
}

#[test]
fn min_and_max_find_the_types_limits_and_nothing_in_an_empty_chain() -> Result<()> {
    once(|case| {
        let queue = &case.queue;
        let floats = queue.upload(&[0.0, -0.0, f32::INFINITY, 3.0])?;
        assert_eq!(queue.iter(&floats).min()?.map(f32::to_bits), Some((-0.0f32).to_bits()));
        assert_eq!(queue.iter(&floats).max()?, Some(f32::INFINITY));
        let greatest = queue.upload(&[u64::MAX; 3])?;
        for (least, expected) in [(0, Some(u64::MAX)), (u64::MAX, None)] {
            assert_eq!(queue.iter(&greatest).filter(device_fn!(|x| *x > least)).min()?, expected);
        }
        Ok(())
    })
}

#[test]
fn a_result_can_stay_on_the_device() -> Result<()> {
    once(|case| {
        let queue = &case.queue;
        let (points, mut results) = (queue.upload(&[vec2(1, 20), vec2(3, 4), vec2(-5, 6)])?, queue.zeros(3)?);
        queue.iter(&points).sum_to(&mut *results.slice_mut(..1)?)?;
        let least = Vector::splat(i32::MIN);
        queue.iter(&points).reduce_to(least, device_fn!(|a, b| a.max(b)), &mut *results.slice_mut(2..)?)?;
        assert_eq!(queue.download(&results)?, [vec2(-1, 30), vec2(0, 0), vec2(3, 20)]);
        Ok(())
    })
}

#[test]
fn histograms_of_few_and_many_bins_match_a_loop() -> Result<()> {
    with_each_strategy(|case| {
        for (len, bins) in [(0, 3), (100, 1), (case.long(), 4096), (case.long(), 4097)] {
            let xs = case.values(len, |random| (random.f64().powi(3) * bins as f64) as u32);
            let (queue, mut expected) = (&case.queue, vec![0; bins]);
            xs.iter().filter(|x| **x != 7).for_each(|x| expected[*x as usize] += 1);
            let found = queue.iter(&queue.upload(&xs)?).filter(device_fn!(|x| *x != 7)).histogram(bins)?;
            assert_same(&queue.download(&found)?, &expected);
        }
        Ok(())
    })
}

#[test]
fn every_nan_is_above_infinity() -> Result<()> {
    once(|case| {
        let queue = &case.queue;
        let (tops, bottoms) = (queue.upload(&[0.0f32, 1.0])?, queue.upload(&[0.0f32, 1.0])?);
        let quotients = || queue.iter(&tops).zip(&bottoms).map(device_fn!(|(top, bottom)| top / bottom));
        assert_eq!(quotients().min()?, Some(1.0));
        assert!(quotients().max()?.is_some_and(f32::is_nan));

        let floats = queue.upload(&[f32::NAN, f32::NEG_INFINITY, -f32::NAN, f32::INFINITY])?;
        let numbered = || queue.iter(&floats).enumerate();
        assert_eq!(numbered().min_by_key(device_fn!(|(_, x)| *x))?.map(|(place, _)| place), Some(1));
        assert_eq!(numbered().max_by_key(device_fn!(|(_, x)| *x))?.map(|(place, _)| place), Some(2));
        Ok(())
    })
}

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Account {
    balance: u32,
}

impl Default for Account {
    fn default() -> Self {
        Self { balance: 100 }
    }
}

#[device]
impl std::ops::Add for Account {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { balance: self.balance + other.balance }
    }
}

#[test]
fn a_first_value_counts_once() -> Result<()> {
    with_each_strategy(|case| {
        for len in [0, 3, case.long()] {
            let (maps, first) = (case.values(len, Affine::random), Affine::random(&mut case.random));
            let (queue, on_device) = (&case.queue, case.queue.upload(&maps)?);
            let then = device_fn!(|a: Affine, b: Affine| a.then(b));
            let all = maps.iter().copied().fold(first, Affine::then);
            assert_eq!(queue.iter(&on_device).reduce(first, then.by_ref())?, all, "of {len}");
            let some = maps.iter().copied().filter(|map| map.shift % 8 == 0).fold(first, Affine::then);
            let kept = queue.iter(&on_device).filter(device_fn!(|map| map.shift % 8 == 0));
            assert_eq!(kept.reduce(first, then)?, some, "of {len}");
            let deposits = queue.range(0..len).map(device_fn!(|_| Account { balance: 1 }));
            assert_eq!(deposits.sum()?, Account { balance: 100 + len as u32 });
        }
        Ok(())
    })
}

#[test]
fn halves_are_summed_in_f32() -> Result<()> {
    fn check<H: Factor<Sum = f32> + Summable<Stored = H>>(queue: &Queue) -> Result<()> {
        // In its own type, a 1 is lost beside the first, and two of those overflow an `f16`.
        let row = [[49152.0; 2].as_slice(), &[1.0; 250], &[-49152.0; 2]].concat();
        let rows: Vec<H> = row.repeat(4).into_iter().map(H::from_sum).collect();
        let (rows, mut sums) = (queue.upload(&rows)?.into_shape([4, row.len()])?, queue.zeros_shaped([4])?);
        assert_eq!(queue.iter(rows.flat()).sum()?.to_sum(), 1000.0);
        assert_eq!(queue.iter(&rows.flat().slice(..0)?).sum()?.to_sum(), 0.0);
        queue.sum_axis(&rows, 1, &mut sums)?;
        assert_eq!(Vec::from_iter(queue.download(sums.flat())?.into_iter().map(H::to_sum)), [250.0; 4]);
        Ok(())
    }
    once(|case| check::<f16>(&case.queue).and_then(|()| check::<bf16>(&case.queue)))
}

#[test]
fn items_may_be_larger_than_a_kernels_arguments() -> Result<()> {
    type Row = [u32; 320];
    once(|case| {
        let rows: Vec<Row> = case.values(40, |random| std::array::from_fn(|_| random.u32(..1000)));
        let (queue, on_device) = (&case.queue, case.queue.upload(&rows)?);
        let greatest = queue.iter(&on_device).max_by_key(device_fn!(|row| row[7]))?;
        assert_eq!(greatest.as_ref(), rows.iter().max_by_key(|row| row[7]));

        let later_unless_less = device_fn!(|a: Row, b: Row| if b[7] < a[7] { a } else { b });
        assert_eq!(Some(queue.iter(&on_device).reduce([0; 320], later_unless_less.by_ref())?), greatest);
        let running = queue.iter(&on_device).exclusive_scan([500; 320], later_unless_less).collect()?;
        let before = rows.iter().scan([500; 320], |most, row| {
            Some(std::mem::replace(most, if row[7] < most[7] { *most } else { *row }))
        });
        assert_same(&queue.download(&running)?, &before.collect::<Vec<_>>());
        Ok(())
    })
}
