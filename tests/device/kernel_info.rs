//! A kernel's facts and raw handles.

use cl_runtime::prelude::*;
use cl_runtime::{Kernel, Result};

use crate::support::{device, fails_with, queue};

kernel_variant! {
    struct Tiled { tile: usize = 64 }

    unsafe extern "OpenCL" {
        source!("__kernel void store(uint value, __global uint* out) { *out = value; }");

        fn store(value: u32, out: &mut u32);

        #[work_group(4, 2)]
        #[allow(dead_code, reason = "only its facts are asked for")]
        fn reverse(values: &mut [u32]) {
            r#"
            __local uint tile[TILE];
            tile[values[get_local_id(0)]] = values[8];
            barrier(CLK_LOCAL_MEM_FENCE);
            values[get_local_id(0)] = tile[values[9]];
            "#
        }
    }
}

#[test]
fn the_facts_are_those_of_the_kernel_and_its_variant() -> Result<()> {
    let info = |tile, name| Tiled { tile }.kernel_info(device(), name);
    let (small, large, plain) = (info(64, "reverse")?, info(1024, "reverse")?, info(64, "store")?);
    assert_eq!((small.work_group, plain.work_group), (Some([4, 2, 1]), None));
    assert!(
        (256..4096).contains(&small.local_mem_size) && large.local_mem_size >= 4096,
        "{small:?} {large:?}"
    );
    assert!((1..=plain.max_work_group_size).contains(&plain.preferred_work_group_multiple), "{plain:?}");
    fails_with(info(64, "revers"), &["did you mean `reverse`"]);

    let program =
        device().compile(&Source::new("one").kernel(Kernel::new("k", cl_source!("")).work_group([2])))?;
    assert_eq!(program.kernel_info("k")?.work_group, Some([2, 1, 1]));
    Ok(())
}

#[test]
fn the_raw_kernel_runs_and_leaves_the_launchers_arguments_alone() -> Result<()> {
    if device().info().vendor == Vendor::Oclgrind {
        crate::support::skip("raw calls would race with other tests' on the simulator");
        return Ok(());
    }
    let (queue, variant) = (queue(), Tiled::default());
    let (info, mut out) = (variant.kernel_info(device(), "store")?, queue.zeros(1)?);
    let owner = cl3::kernel::get_kernel_info(info.raw_kernel(), cl3::kernel::CL_KERNEL_PROGRAM).unwrap();
    assert_eq!(owner.to_ptr(), info.raw_program() as isize);

    // SAFETY: the kernel writes its one element, and the raw arguments have its parameters' types.
    unsafe {
        variant.store(&queue, 1, 1, &mut out)?;
        let (kernel, mem) = (info.raw_kernel(), queue.raw_buffer_mut(&mut out)?);
        cl3::kernel::set_kernel_arg(kernel, 0, 4, std::ptr::from_ref(&2u32).cast()).unwrap();
        cl3::kernel::set_kernel_arg(kernel, 1, size_of_val(&mem), (&raw const mem).cast()).unwrap();
        let (none, one) = (std::ptr::null(), &[1]);
        let event = cl3::command_queue::enqueue_nd_range_kernel(
            queue.raw(),
            kernel,
            1,
            none,
            one.as_ptr(),
            none,
            0,
            std::ptr::null(),
        );
        cl3::event::release_event(event.unwrap()).unwrap();
        assert_eq!(queue.download(&out)?, [2]);
        variant.store(&queue, 1, 1, &mut out)?;
    }
    assert_eq!(queue.download(&out)?, [1]);
    Ok(())
}
