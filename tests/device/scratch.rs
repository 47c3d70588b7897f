//! Memory that is lent, left unfilled, or copied whole.

use cl_runtime::{Error, Result};

use crate::kernels::{Basics, accumulate, churned, slow_rounds};
use crate::support::{fails_with, memory_kinds, queue};

#[test]
fn scratch_starts_as_zeros_and_is_lent_again_once_it_is_back() -> Result<()> {
    let queue = queue();
    let mut first = queue.scratch::<u32>(5)?;
    Basics::default().add(&queue, 64, 7, &mut first)?;
    accumulate(&queue, &queue.upload(&[1; 5])?, &mut first)?;
    let second = queue.scratch::<u32>(5)?;
    assert_eq!((queue.download(&first)?, queue.download(&second)?), (vec![8; 5], vec![0; 5]));
    drop(first);
    assert_eq!(queue.download(&queue.scratch::<u32>(6)?)?, [8, 8, 8, 8, 8, 0]);
    queue.release_scratch();
    assert_eq!(queue.download(&queue.scratch::<u32>(6)?)?, [0; 6]);
    assert!(matches!(fails_with(queue.scratch::<u8>(1 << 60), &["max_mem_alloc_size"]), Error::Limit { .. }));
    Ok(())
}

#[test]
fn the_next_loan_waits_for_work_on_the_last_on_any_queue() -> Result<()> {
    let (lender, other, basics, rounds) = (queue(), queue(), Basics::default(), slow_rounds());
    let (mut loan, mut out) = (lender.scratch(64)?, lender.zeros(64)?);
    basics.churn(&other, 64, rounds, &mut loan)?;
    other.copy(&loan, &mut out)?;
    drop(loan);
    let mut next = lender.scratch(64)?;
    lender.fill(&mut next, 1u32)?;
    drop(lender);
    assert_eq!((other.download(&out)?, other.download(&next)?), (vec![churned(0, rounds); 64], vec![1; 64]));
    Ok(())
}

#[test]
fn an_unfilled_buffer_costs_no_command() -> Result<()> {
    let queue = queue().device().profiling_queue()?;
    let input = queue.upload(&[1, 2, 3])?;
    // SAFETY: `mix` writes all three elements.
    let mut out = unsafe { queue.uninit(3) }?;
    Basics::default().mix(&queue, 3, &input, &input, &mut out)?;
    assert_eq!(queue.download(&out)?, [4, 8, 12]);
    let profile = queue.take_profile()?;
    // Oclgrind does not see that a kernel has written it, so there it is filled.
    let fill = (queue.device().info().vendor == cl_runtime::Vendor::Oclgrind).then_some("fill");
    let expected = ["write"].into_iter().chain(fill).chain(["mix", "read"]);
    assert!(profile.entries().iter().map(|entry| &*entry.name).eq(expected), "{profile}");
    Ok(())
}

#[test]
fn a_duplicate_is_a_buffer_of_its_own_in_the_same_kind_of_memory() -> Result<()> {
    let queue = queue();
    for kind in memory_kinds() {
        let mut original = queue.upload_in(kind, &[1u32, 2, 3])?;
        let copy = queue.duplicate(&original.slice(1..)?)?;
        queue.fill(&mut original, 0)?;
        assert_eq!((copy.kind(), queue.download(&copy)?), (kind, vec![2, 3]));
    }
    Ok(())
}
