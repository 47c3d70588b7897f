//! OpenCL's status codes: how they become errors, and what the layers above may learn from one.

use cl3::error_codes as cl;

use crate::backend::descriptions::Refusal;
use crate::error::{Error, Result};

#[inline]
pub(super) fn check(function: &str, status: i32) -> Result<()> {
    if status == cl::CL_SUCCESS { Ok(()) } else { Err(failure(function, status)) }
}

#[cold]
pub(super) fn failure(function: &str, code: i32) -> Error {
    Error::driver(function.to_owned(), code, cl::error_text(code).to_owned())
}

pub(super) fn refusal(error: &Error) -> Option<Refusal> {
    let Error::Driver { code, .. } = error else { return None };
    match *code {
        // NVIDIA reports its assembler's complaints as an invalid binary.
        cl::CL_BUILD_PROGRAM_FAILURE
        | cl::CL_COMPILE_PROGRAM_FAILURE
        | cl::CL_LINK_PROGRAM_FAILURE
        | cl::CL_INVALID_BINARY => Some(Refusal::Code),
        // ROCm answers a build with the codes of its separate steps.
        cl::CL_INVALID_BUILD_OPTIONS | cl::CL_INVALID_COMPILER_OPTIONS | cl::CL_INVALID_LINKER_OPTIONS => {
            Some(Refusal::Flags)
        }
        cl::CL_INVALID_KERNEL_NAME => Some(Refusal::KernelName),
        cl::CL_INVALID_WORK_GROUP_SIZE | cl::CL_OUT_OF_RESOURCES => Some(Refusal::LaunchSize),
        _ => None,
    }
}
