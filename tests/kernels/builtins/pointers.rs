use cl_runtime::prelude::*;

use crate::support::{device, has, offers, queue};

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Link {
    next: DevicePtr<Link>,
    values: DevicePtr<u32>,
}

/// Adds up the second value of each link, and clears it.
///
/// # Safety
///
/// The list must end, and each of its links must lead to two values.
#[kernel]
unsafe fn drain(first: DevicePtr<Link>, _reach: Indirect, sum: &mut [u32]) {
    let mut next = first;
    while !next.is_null() {
        // SAFETY: the caller's promise.
        unsafe {
            let link = *next.as_ptr();
            let second = link.values.wrapping_add(1).as_ptr();
            sum[0] += *second;
            *second = 0;
            next = link.next;
        }
    }
}

#[test]
fn a_kernel_follows_a_list() -> cl_runtime::Result<()> {
    if !has("svm") || !offers("64-bit-addresses", device().info().address_bits == 64) {
        return Ok(());
    }
    let (queue, kind) = (queue(), MemoryKind::SvmCoarse);
    let (mut values, mut links) =
        (queue.upload_in(kind, &[1u32, 20, 300])?, queue.zeros_in::<Link>(kind, 2)?);
    let (head, start) = (links.slice(1..)?.device_ptr()?, values.device_ptr()?);
    let last = Link { next: DevicePtr::NULL, values: start };
    let first = Link { next: links.device_ptr()?, values: start.wrapping_add(1) };
    queue.write(&mut links, &[last, first])?;
    let mut sum = queue.zeros(1)?;
    // SAFETY: the list has two links, which point into `values` with room to spare.
    unsafe { drain(&queue, 1, head, Indirect::new().reads(&links).writes(&mut values), &mut sum) }?;
    assert_eq!((queue.download(&sum)?, queue.download(&values)?), (vec![320], vec![1, 0, 0]));
    Ok(())
}
