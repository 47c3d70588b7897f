//! OpenCL's status codes: how they become errors, and what the layers above may learn from one.

use cl3::error_codes as cl;

use crate::error::{Error, Result};

#[inline]
pub(super) fn check(function: &str, status: i32) -> Result<()> {
    if status == cl::CL_SUCCESS { Ok(()) } else { Err(failure(function, status)) }
}

#[cold]
pub(super) fn failure(function: &str, code: i32) -> Error {
    Error::driver(function.to_owned(), code, cl::error_text(code).to_owned())
}

/// What a driver turned down, for the failures that a caller can explain better than the code does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The program does not build; its log says why.
    Code,
    /// The compiler's flags.
    Flags,
    /// The program has no kernel of that name.
    KernelName,
    /// The launch asks for more than the device has.
    LaunchSize,
}

impl Refusal {
    pub fn of(error: &Error) -> Option<Self> {
        let Error::Driver { code, .. } = error else { return None };
        match *code {
            // NVIDIA reports its assembler's complaints as an invalid binary.
            cl::CL_BUILD_PROGRAM_FAILURE
            | cl::CL_COMPILE_PROGRAM_FAILURE
            | cl::CL_LINK_PROGRAM_FAILURE
            | cl::CL_INVALID_BINARY => Some(Self::Code),
            // ROCm answers a build with the codes of its separate steps.
            cl::CL_INVALID_BUILD_OPTIONS
            | cl::CL_INVALID_COMPILER_OPTIONS
            | cl::CL_INVALID_LINKER_OPTIONS => Some(Self::Flags),
            cl::CL_INVALID_KERNEL_NAME => Some(Self::KernelName),
            cl::CL_INVALID_WORK_GROUP_SIZE | cl::CL_OUT_OF_RESOURCES => Some(Self::LaunchSize),
            _ => None,
        }
    }
}
