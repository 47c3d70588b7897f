//! Building programs, from source or from binaries.
//!
//! Every build runs on a thread with a large stack, whatever the stack of the thread that asked for it.

use std::ffi::CString;
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use opencl3::error_codes::{CL_INVALID_BINARY, CL_INVALID_BUILD_OPTIONS, CL_OUT_OF_HOST_MEMORY};
use opencl3::program as cl;

use super::context::Context;
use super::loader::{DeviceId, Raw};
use super::oclgrind;
use super::queue::{Queue, WeakQueue};
use super::status::failure;
use super::surroundings::preserved;
use crate::backend::interface::COMPILER_STACK;
use crate::backend::interface::Executable;
use crate::error::Result;
use crate::sync::lock;

handle!(ProgramHandle, clReleaseProgram);

pub(crate) struct Program {
    handle: ProgramHandle,
    pub(super) id: DeviceId,
    /// PoCL 3.1 aborts if one of the program's kernels ends while the binary is made. So there the queues
    /// that have launched them are listed, until it is made. The lock also keeps two requests for the binary
    /// apart, which crash PoCL.
    launchers: Mutex<Launchers>,
    lists_launchers: AtomicBool,
}

type Launchers = Vec<WeakQueue>;

impl Program {
    /// A program that is not built yet. The drivers crash on an empty string, and on more than one.
    pub(super) fn with_source(context: &Context, source: &str) -> Result<Self> {
        let source = if source.is_empty() { "\n" } else { source };
        let (text, len) = (source.as_ptr().cast(), source.len());
        create!(clCreateProgramWithSource(context.raw(), 1, &raw const text, &raw const len))
            .map(|raw| Self::own(context, raw))
    }

    /// A program that is built.
    ///
    /// # Safety
    ///
    /// `binary` must be PTX, which the driver assembles and refuses if it is wrong, or else one that a driver
    /// gave out, intact. Drivers crash or hang on damaged ones.
    pub(super) unsafe fn of_binary(context: &Context, binary: &[u8], flags: &str) -> Result<Self> {
        let (device, bytes, len) = (context.id.device, binary.as_ptr(), binary.len());
        let program = create!(clCreateProgramWithBinary(
            context.raw(),
            1,
            &raw const device,
            &raw const len,
            &raw const bytes,
            null_mut()
        ))
        .map(|raw| Self::own(context, raw))?;
        program.build(flags).map(|()| program)
    }

    fn own(context: &Context, raw: Raw) -> Self {
        Self {
            handle: ProgramHandle(raw),
            id: context.id,
            launchers: Mutex::default(),
            lists_launchers: false.into(),
        }
    }

    /// Has [`binary`](Self::binary) wait for the program's launches, and later launches wait for it.
    pub(super) fn with_binary_apart_from_launches(self) -> Self {
        Self { lists_launchers: true.into(), ..self }
    }

    pub fn raw(&self) -> Raw {
        self.handle.0
    }

    pub(super) fn build(&self, flags: &str) -> Result<()> {
        let flags = CString::new(flags).map_err(|_| failure("clBuildProgram", CL_INVALID_BUILD_OPTIONS))?;
        let build = || {
            call!(clBuildProgram(self.raw(), 1, &raw const self.id.device, flags.as_ptr(), None, null_mut()))
        };
        std::thread::scope(|scope| {
            let builder =
                std::thread::Builder::new().name("cl-runtime build".to_owned()).stack_size(COMPILER_STACK);
            let outcome =
                builder.spawn_scoped(scope, || preserved(build)).ok().and_then(|thread| thread.join().ok());
            outcome.unwrap_or_else(|| Err(failure("starting the compiler's thread", CL_OUT_OF_HOST_MEMORY)))
        })
    }

    pub(super) fn log(&self) -> Result<String> {
        let (program, device, mut len) = (self.raw(), self.id.device, 0);
        call!(clGetProgramBuildInfo(program, device, cl::CL_PROGRAM_BUILD_LOG, 0, null_mut(), &raw mut len))?;
        let mut log = vec![0u8; len + 1];
        call!(clGetProgramBuildInfo(
            program,
            device,
            cl::CL_PROGRAM_BUILD_LOG,
            log.len(),
            log.as_mut_ptr().cast(),
            null_mut()
        ))?;
        Ok(String::from_utf8_lossy(&log).trim_end_matches('\0').to_owned())
    }
}

impl Executable<Queue> for Program {
    #[inline]
    fn launch_turn(&self, queue: &Queue) -> impl Sized {
        let mut queues = self.lists_launchers.load(Ordering::Acquire).then(|| lock(&self.launchers))?;
        if !queues.iter().any(|listed| listed.is(queue)) {
            // A queue is finished before it is dropped.
            queues.retain(WeakQueue::is_alive);
            queues.push(WeakQueue::of(queue));
        }
        Some(queues)
    }

    /// PoCL gives the same bytes ever after, whatever it compiles later.
    fn binary(&self) -> Result<Vec<u8>> {
        let mut launchers = lock(&self.launchers);
        launchers.drain(..).try_for_each(|queue| queue.finish())?;
        // In an imported context of several devices, the answers have a slot for each.
        let slots = query!(u32, clGetProgramInfo(self.raw(), cl::CL_PROGRAM_NUM_DEVICES))? as usize;
        let ask = |name, answers: &mut [usize]| {
            call!(clGetProgramInfo(
                self.raw(),
                name,
                size_of_val(answers),
                answers.as_mut_ptr().cast(),
                null_mut()
            ))
        };
        let (mut devices, mut sizes) = (vec![0; slots], vec![0; slots]);
        // Oclgrind writes the binary anew for each question, and other threads' calls can make it longer.
        let _undisturbed = oclgrind::turn();
        ask(cl::CL_PROGRAM_DEVICES, &mut devices)?;
        ask(cl::CL_PROGRAM_BINARY_SIZES, &mut sizes)?;
        let mut binaries: Vec<Vec<u8>> = sizes.iter().map(|size| vec![0; *size]).collect();
        let mut places: Vec<usize> = binaries.iter_mut().map(|binary| binary.as_mut_ptr() as usize).collect();
        ask(cl::CL_PROGRAM_BINARIES, &mut places)?;
        self.lists_launchers.store(false, Ordering::Release);
        let ours = devices.iter().zip(binaries).find(|(device, _)| **device == self.id.device as usize);
        ours.map(|(_, binary)| binary)
            .filter(|binary| !binary.is_empty())
            .ok_or_else(|| failure("clGetProgramInfo", CL_INVALID_BINARY))
    }
}
