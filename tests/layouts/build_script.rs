//! A file that a build script makes can be included, with the headers beside it.

use cl_runtime::Result;
use cl_runtime::prelude::*;

kernel_variant! {
    struct Made;

    unsafe extern "OpenCL" {
        include!(concat!(env!("OUT_DIR"), "/made.cl"));

        safe fn ask(out: &mut [i32]) { "if (out_len > 0) out[0] = made();" }
    }
}

#[test]
fn a_file_in_the_output_folder_is_included() -> Result<()> {
    let queue = Device::best()?.queue()?;
    let mut out = queue.zeros(1)?;
    Made::default().ask(&queue, 1, &mut out)?;
    assert_eq!(queue.download(&out)?, [42]);
    // Stored binaries are keyed by the source, so it must not depend on where the crate was built.
    assert!(!Made::default().source(queue.device().info())?.contains(env!("OUT_DIR")));
    Ok(())
}
