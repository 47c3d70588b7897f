use cl_runtime::Result;
use cl_runtime::prelude::*;

kernel_variant! {
    struct Copy1d;

    unsafe extern "OpenCL" {
        safe fn copy(from: &[f32], to: &mut [f32]) { "" }
    }
}

fn input_as_output(queue: &Queue, mut values: Buffer<f32>) -> Result<()> {
    Copy1d::default().copy(queue, 8, &values, &mut values)
}

fn overlapping_views(queue: &Queue, mut values: Buffer<f32>) -> Result<()> {
    let front = values.slice(..4)?;
    Copy1d::default().copy(queue, 8, &front, &mut values.slice_mut(2..)?)
}

fn launch_while_mapped(queue: &Queue, from: Buffer<f32>, mut to: Buffer<f32>) -> Result<f32> {
    let mapped = queue.map(&to)?;
    Copy1d::default().copy(queue, 8, &from, &mut to)?;
    Ok(mapped[0])
}

fn view_outlives_buffer(queue: &Queue, values: Buffer<f32>) -> Result<Vec<f32>> {
    let view = values.slice(..4)?;
    drop(values);
    queue.download(&view)
}

fn host_data_during_a_transfer(queue: &Queue, mut host: Vec<f32>) -> Result<()> {
    let (_values, _transfer) = queue.upload_async(host)?;
    host.clear();
    Ok(())
}

fn main() {}
