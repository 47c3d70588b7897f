//! Copies that own their host memory.

use cl_runtime::Result;

use crate::kernels::{Basics, churned, slow_rounds};
use crate::support::{device, memory_kinds, queue};

#[test]
fn transfers_are_futures() -> Result<()> {
    let (queue, rounds) = (queue(), slow_rounds());
    let downloaded = pollster::block_on(async {
        let (mut values, upload) = queue.upload_async(vec![3; 64])?;
        Basics::default().churn(&queue, 64, rounds, &mut values)?;
        let download = queue.download_async(&values)?;
        assert_eq!(upload.await?, [3; 64]);
        download.await
    })?;
    assert_eq!(downloaded, [churned(3, rounds); 64]);
    Ok(())
}

#[test]
fn pinned_memory_goes_out_and_comes_back() -> Result<()> {
    let queue = queue();
    for kind in memory_kinds() {
        let (mut pinned, mut values) = (device().pinned::<u32>(1000)?, queue.zeros_in(kind, 1000)?);
        pinned[999] = 5;
        let pinned = queue.write_async(&mut values, pinned)?.wait()?;
        Basics::default().add(&queue, 1000, 1, &mut values)?;
        assert_eq!(queue.read_async(&values, pinned)?.wait()?[998..], [1, 6], "{kind:?}");
    }
    Ok(())
}

#[test]
fn a_dropped_or_forgotten_transfer_frees_nothing_early() -> Result<()> {
    // Large enough that freeing it gives the pages back, so that a late copy would crash.
    const LEN: usize = 1 << 18;
    let queue = queue();
    for kind in memory_kinds() {
        for abandon in [drop, std::mem::forget] {
            let (mut delay, mut values) = (queue.zeros(64)?, queue.zeros_in(kind, LEN)?);
            Basics::default().churn(&queue, 64, slow_rounds(), &mut delay)?;
            abandon(queue.write_async(&mut values, vec![7u32; LEN])?);
            abandon(queue.read_async(&values, vec![0; LEN])?);
            let bystanders = [vec![1u32; LEN], vec![1; LEN]];
            assert!(queue.download(&values)? == [7; LEN], "{kind:?}");
            assert!(bystanders.concat().iter().all(|value| *value == 1), "{kind:?}");
        }
    }
    Ok(())
}

#[test]
fn a_refused_transfer_gives_its_memory_back() -> Result<()> {
    let queue = queue();
    let rejected = queue.write_async(&mut queue.zeros(2)?, vec![1u32, 2, 3]).unwrap_err();
    assert!(rejected.to_string().contains("3 elements"));
    assert_eq!(rejected.host, [1, 2, 3]);
    Ok(())
}

#[test]
fn a_transfer_may_outlive_its_queue() -> Result<()> {
    let queue = queue();
    let values = queue.upload(&[1u32, 2, 3])?;
    let download = queue.download_async(&values)?;
    drop((queue, values));
    assert!(download.is_done());
    assert_eq!(download.wait()?, [1, 2, 3]);
    Ok(())
}

#[test]
fn elements_larger_than_the_stack_are_copied() {
    const LEN: usize = 1 << 18;
    let copy = || -> Result<()> {
        let queue = queue();
        let mut values = queue.zeros::<[u32; LEN]>(2)?;
        queue.map_mut(&mut values)?[1][LEN - 1] = 7;
        let host = queue.download_async(&values)?.wait()?;
        let (again, upload) = queue.upload_async(host)?;
        assert_eq!((queue.download(&again)?[1][LEN - 1], upload.wait()?[0][0]), (7, 0));
        assert_eq!(queue.read_async(&again, device().pinned(2)?)?.wait()?[1][LEN - 1], 7);
        Ok(())
    };
    std::thread::Builder::new().stack_size(2 * LEN).spawn(copy).unwrap().join().unwrap().unwrap();
}
