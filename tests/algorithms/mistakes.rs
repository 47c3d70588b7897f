//! Bad input gives an error that names the cause, and loses nothing.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::cases::{once, with_each_strategy};
use crate::support::fails_with;

#[test]
fn different_lengths_are_refused_before_anything_is_written() -> Result<()> {
    once(|case| {
        let queue = &case.queue;
        let (mut three, mut four) = (queue.upload(&[3u32, 1, 2])?, queue.upload(&[8u32, 7, 6, 5])?);
        let pairs = queue.iter_mut(&mut three).zip(&four);
        fails_with(pairs.for_each(device_fn!(|(x, y)| *x = y)), &["`zip`", "3 items", "right has 4"]);
        let even = queue.iter(&four).filter(device_fn!(|x| *x % 2 == 0));
        fails_with(even.zip(&three).count(), &["`zip`", "2 items", "right has 3"]);
        fails_with(queue.iter(&three).write_to(&mut four), &["`write_to`", "3 items", "4 elements"]);
        let all = queue.iter(&four).filter(device_fn!(|x| *x > 0));
        fails_with(all.write_to(&mut three), &["`write_to`", "4 items", "3 elements"]);
        fails_with(queue.iter(&three).sum_to(&mut four), &["4 elements, but must have one"]);
        fails_with(queue.sort_pairs(&mut three, &mut four), &["`sort_pairs`", "3 keys", "4 values"]);
        assert_eq!((queue.download(&three)?, queue.download(&four)?), (vec![3, 1, 2], vec![8, 7, 6, 5]));
        Ok(())
    })
}

#[test]
fn a_result_too_large_for_the_device_is_an_error() -> Result<()> {
    once(|case| {
        let queue = &case.queue;
        let huge = queue.range(0..1 << 50).map(device_fn!(|i| i as u32)).collect();
        assert!(matches!(huge, Err(Error::Limit { .. })), "{huge:?}");
        let bins = queue.range(0..1).histogram(1 << 50);
        assert!(matches!(bins, Err(Error::Limit { .. })), "{bins:?}");
        Ok(())
    })
}

#[test]
fn a_map_that_may_change_its_items_is_never_run_twice() -> Result<()> {
    once(|case| {
        let (queue, mut xs) = (&case.queue, case.queue.upload(&[1u32, 2, 3])?);
        let step = || device_fn!(|x: &mut u32| std::mem::replace(x, 5));
        let sums = queue.iter_mut(&mut xs).map(step()).inclusive_scan(device_fn!(|a, b| a + b));
        fails_with(sums.collect(), &["a scan", "twice", "for_each"]);
        assert_eq!(queue.iter_mut(&mut xs).map(step()).sum()?, 6);
        assert_eq!(queue.download(&xs)?, [5; 3]);
        Ok(())
    })
}

#[test]
fn a_fault_in_a_closure_is_reported_and_stalls_no_other_group() -> Result<()> {
    with_each_strategy(|case| {
        let (len, queue) = (case.long().min(50_000), &case.queue);
        let chain = |bad: usize| {
            queue.range(0..len).map(device_fn!(move |i| {
                assert!(i != bad, "item {} is bad", i);
                i as u32
            }))
        };
        let last = |bad| -> Result<u32> {
            let running = chain(bad).inclusive_scan(device_fn!(|a, b| a.max(b))).collect()?;
            Ok(queue.download(&*running.slice(len - 1..)?)?[0])
        };
        for bad in [0, 2500] {
            let message = format!("item {bad} is bad");
            fails_with(last(bad), &["mistakes.rs", &message]);
            fails_with(chain(bad).filter(device_fn!(|x| *x % 2 == 0)).collect(), &["mistakes.rs", &message]);
            fails_with(chain(bad).sum(), &["mistakes.rs", &message]);
        }
        assert_eq!(last(len)?, len as u32 - 1);
        Ok(())
    })
}

#[test]
fn an_item_outside_the_bins_is_a_fault() -> Result<()> {
    once(|case| {
        let queue = &case.queue;
        let counts = queue.iter(&queue.upload(&[0, -2, 3])?).histogram(4)?;
        fails_with(queue.download(&counts), &["4 bins has no bin -2"]);
        Ok(())
    })
}
