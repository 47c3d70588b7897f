//! A workload as plain OpenCL calls, which the peers carry out: `opencl3` here, and PyOpenCL in `peer.py`.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use cl_runtime::{ClType, Layout, Records};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use serde::{Deserialize, Serialize};

use super::trial::Trial;
use crate::support::ByHand;

#[derive(Default, Serialize, Deserialize)]
pub struct Recipe {
    /// The sources that cl-runtime generates.
    pub programs: Vec<String>,
    /// What each buffer starts with. The last one is the result.
    buffers: Vec<Vec<u8>>,
    launches: Vec<Launch>,
}

#[derive(Serialize, Deserialize)]
struct Launch {
    program: usize,
    kernel: String,
    global: Vec<usize>,
    local: Vec<usize>,
    arguments: Vec<Argument>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    Buffer(usize),
    Bytes(Vec<u8>),
    /// A launch gathers these into the last argument, as a generated kernel takes them.
    #[serde(skip)]
    Span([u64; 2]),
}

pub fn value<T: ClType>(value: T) -> Result<Argument> {
    bytes_of(&[value]).map(Argument::Bytes)
}

/// With zeros for padding.
pub fn bytes_of<T: ClType>(values: &[T]) -> Result<Vec<u8>> {
    let wrapper = Layout::structure("Wrapper").field("value", Layout::of::<T>()).finish()?;
    let mut records = Records::zeroed(&wrapper, values.len())?;
    values.iter().enumerate().try_for_each(|(index, value)| records.set(index, "value", *value))?;
    Ok(records.as_bytes().to_vec())
}

impl Recipe {
    /// Adds a buffer, and gives it with its offset and length.
    pub fn buffer<T: ClType>(&mut self, values: &[T]) -> Result<[Argument; 2]> {
        self.buffers.push(bytes_of(values)?);
        Ok([Argument::Buffer(self.buffers.len() - 1), Argument::Span([0, values.len() as u64])])
    }

    pub fn zeros<T: ClType + Default>(&mut self, len: usize) -> Result<[Argument; 2]> {
        self.buffer(&vec![T::default(); len])
    }

    /// Adds a launch of a kernel, from whichever program has it.
    pub fn launch(
        &mut self,
        kernel: &str,
        global: &[usize],
        local: &[usize],
        arguments: &[&[Argument]],
    ) -> Result<()> {
        let program = self.programs.iter().position(|source| source.contains(&format!("void {kernel}(")));
        let (mut plain, mut spans) = (Vec::new(), Vec::new());
        for argument in arguments.concat() {
            match argument {
                Argument::Span(span) => spans.extend(span),
                other => plain.push(other),
            }
        }
        if !spans.is_empty() {
            plain.push(Argument::Bytes(bytes_of(&spans)?));
        }
        self.launches.push(Launch {
            program: program.with_context(|| format!("no program has the kernel {kernel}"))?,
            kernel: kernel.to_owned(),
            global: global.iter().zip(local).map(|(size, group)| size.next_multiple_of(*group)).collect(),
            local: local.to_vec(),
            arguments: plain,
        });
        Ok(())
    }
}

/// What a program written on `opencl3` does each time that it starts.
pub fn with_opencl3(recipe: &Path, device: &cl_runtime::Device) -> Result<Trial> {
    let recipe: Recipe = serde_json::from_slice(&std::fs::read(recipe)?)?;
    let ByHand { queue, context } = ByHand::new(device)?;

    let start = Instant::now();
    let build = |source: &String| Program::create_and_build_from_source(&context, source, "-cl-std=CL1.2");
    let programs =
        recipe.programs.iter().map(build).collect::<Result<Vec<_>, _>>().map_err(|log| anyhow!(log))?;
    let mut buffers = Vec::new();
    for bytes in &recipe.buffers {
        // SAFETY: the buffer has no host pointer, and the write fits it and blocks.
        unsafe {
            let mut buffer = Buffer::create(&context, CL_MEM_READ_WRITE, bytes.len(), std::ptr::null_mut())?;
            queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, bytes, &[])?;
            buffers.push(buffer);
        }
    }
    for Launch { program, kernel, global, local, arguments } in &recipe.launches {
        let kernel = Kernel::create(&programs[*program], kernel)?;
        // SAFETY: the recipe has the arguments and the grid with which the example launches this kernel.
        unsafe {
            for (index, argument) in (0..).zip(arguments) {
                let bytes = match argument {
                    Argument::Buffer(buffer) => &(buffers[*buffer].get() as usize).to_ne_bytes()[..],
                    Argument::Bytes(bytes) => bytes,
                    Argument::Span(_) => continue,
                };
                opencl3::kernel::set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())
                    .map_err(opencl3::error_codes::ClError)?;
            }
            let (offset, dimensions) = (std::ptr::null(), global.len() as u32);
            queue.enqueue_nd_range_kernel(
                kernel.get(),
                dimensions,
                offset,
                global.as_ptr(),
                local.as_ptr(),
                &[],
            )?;
        }
    }
    let (last, mut result) =
        buffers.last().zip(recipe.buffers.last().cloned()).context("there is no buffer")?;
    // SAFETY: the read fits, and blocks.
    unsafe { queue.enqueue_read_buffer(last, CL_BLOCKING, 0, &mut result, &[])? };
    Ok(Trial::new(start.elapsed(), &result, programs.len() as u64))
}
