use cl_runtime::Result;
use cl_runtime::prelude::*;

fn touch_coarse_svm(queue: &Queue) -> Result<f32> {
    let values = queue.zeros_in::<f32>(MemoryKind::SvmCoarse, 1)?;
    Ok(values[0] + *values.device_ptr()?)
}

fn move_a_view_into_a_buffer(owner: &mut Buffer<f32>, other: &mut Buffer<f32>) -> Result<()> {
    **owner = *other.slice_mut(..1)?;
    Ok(())
}

fn main() {}
