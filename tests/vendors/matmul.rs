//! A product of each size of element, with the options that suit the device.

use cl_numerics::prelude::*;
use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{has, queue};

fn multiply<T: Factor>([m, n, k]: [usize; 3]) -> Result<()> {
    let queue = queue();
    let (a, b) = (queue.zeros_shaped::<T, 2>([m, k])?, queue.zeros_shaped([k, n])?);
    queue.matmul(&a, &b, &mut queue.zeros_shaped([m, n])?)
}

#[test]
fn products() -> Result<()> {
    multiply::<f16>([16, 4096, 64])?;
    multiply::<f32>([64, 128, 1024])?;
    if has("fp64") {
        multiply::<f64>([64, 64, 64])?;
    }
    Ok(())
}
