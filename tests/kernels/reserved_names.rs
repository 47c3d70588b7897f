//! Variables whose names mean something else in OpenCL C.

use cl_runtime::prelude::*;

use crate::support::queue;

#[kernel]
fn oddly_named(image2d_depth_t: u32, out: &mut [u32]) {
    let image2d_array_depth_t = out[0] + image2d_depth_t;
    let image2d_msaa_t = image2d_array_depth_t * image2d_array_depth_t;
    let cles_khr_int64 = image2d_msaa_t * image2d_msaa_t;
    out[0] = cles_khr_int64 + cles_khr_int64;
}

#[test]
fn they_are_renamed() -> cl_runtime::Result<()> {
    let queue = queue();
    let mut out = queue.upload(&[1])?;
    oddly_named(&queue, 1, 2, &mut out)?;
    assert_eq!(queue.download(&out)?, [162]);
    Ok(())
}
