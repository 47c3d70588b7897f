//! Taking a program's binary, for the disk cache or a bundle, while one of its kernels runs.

use cl_runtime::Bundle;
use cl_runtime::prelude::*;

kernel_variant! {
    struct Churn {
        increment: u32 = 1,
    }

    unsafe extern "OpenCL" {
        #[work_group(2)]
        safe fn churn(steps: u32, states: &mut [u32]) {
            r#"
            size_t i = get_global_id(0);
            if (i >= states_len) return;
            uint state = states[i];
            for (uint step = 0; step < steps; step++) state = (state ^ state >> 7) * 5 + INCREMENT;
            states[i] = state;
            "#
        }
    }
}

/// PoCL 3.1 aborts the process if a kernel with a fixed work-group ends while its binary is being compiled.
#[test]
fn a_binary_can_be_taken_while_its_kernel_runs() -> cl_runtime::Result<()> {
    let device = Device::best()?.separate();
    device.configure_cache(|config| config.directory = None);
    let queue = device.queue()?;
    // New to the driver's own cache, so that there is something to compile.
    let variant = Churn { increment: fastrand::u32(1..) };
    let (steps, launches) = if device.info().vendor == Vendor::Pocl { (10_000_000, 20) } else { (10, 2) };
    let (mut undisturbed, mut states) = (queue.upload(&[0, 1])?, queue.upload(&[0, 1])?);
    variant.churn(&queue, 2, steps * launches, &mut undisturbed)?;
    let expected = queue.download(&undisturbed)?;
    assert_ne!(expected, [0, 1]);

    (0..launches).try_for_each(|_| variant.churn(&queue, 2, steps, &mut states))?;
    queue.flush()?;
    // Time for the first of them to start.
    std::thread::sleep(std::time::Duration::from_millis(20));
    Bundle::default().add(&device, &variant)?;
    assert_eq!(queue.download(&states)?, expected);
    Ok(())
}
