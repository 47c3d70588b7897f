//! Parses with libclang, and owns what it makes.
//!
//! Each handle borrows the one that owns its memory. None can leave the thread, since `clang_sys` keeps the
//! library in a thread-local.

use std::ffi::{CStr, CString, c_int};
use std::marker::PhantomData;
use std::path::PathBuf;

use clang_sys::*;

use super::installation;
use super::syntax::{Cursor, Position, text};
use crate::error::{Error, Result};

/// The file that exists only in memory, and includes the user's.
const MAIN_FILE: &CStr = c"cl-runtime-import.cl";

pub struct Libclang {
    index: CXIndex,
    /// The folder of Clang's own headers.
    pub headers: PathBuf,
}

/// Parsed code.
pub struct Unit<'a>(CXTranslationUnit, PhantomData<&'a Libclang>);

#[derive(Clone, Copy, PartialEq)]
pub enum Bodies {
    Parsed,
    Skipped,
}

/// An error in the code.
pub struct Complaint {
    pub position: Position,
    pub message: String,
    /// The parser gave up here, as it does at a missing header.
    pub is_fatal: bool,
}

impl Libclang {
    pub fn load() -> Result<Self> {
        let headers = installation::load()?;
        // SAFETY: the library is loaded, and the call takes only flags.
        Ok(Self { index: unsafe { clang_createIndex(0, 0) }, headers })
    }

    pub fn parse(&self, code: &str, arguments: &[String], bodies: Bodies) -> Result<Unit<'_>> {
        let c_string =
            |text: &str| CString::new(text).map_err(|_| Error::parse(text, "it holds a NUL character"));
        let contents = c_string(code)?;
        let owned = arguments.iter().map(|argument| c_string(argument)).collect::<Result<Vec<_>>>()?;
        let pointers: Vec<_> = owned.iter().map(|argument| argument.as_ptr()).collect();
        let mut main = CXUnsavedFile {
            Filename: MAIN_FILE.as_ptr(),
            Contents: contents.as_ptr(),
            Length: code.len() as _,
        };
        let options = match bodies {
            Bodies::Parsed => CXTranslationUnit_None,
            Bodies::Skipped => CXTranslationUnit_SkipFunctionBodies,
        };
        // SAFETY: the index is live, and every string and list outlives the call, which copies them.
        let unit = unsafe {
            let count = pointers.len() as c_int;
            clang_parseTranslationUnit(
                self.index,
                MAIN_FILE.as_ptr(),
                pointers.as_ptr(),
                count,
                &mut main,
                1,
                options,
            )
        };
        if unit.is_null() {
            return Err(Error::argument(
                "libclang",
                format!("it cannot parse with `{}`", arguments.join(" ")),
            ));
        }
        Ok(Unit(unit, PhantomData))
    }
}

impl Drop for Libclang {
    fn drop(&mut self) {
        // SAFETY: the index is live, and its units borrow it, so they are gone.
        unsafe { clang_disposeIndex(self.index) }
    }
}

impl Unit<'_> {
    /// The declarations at file scope.
    pub fn declarations(&self) -> Vec<Cursor<'_>> {
        // SAFETY: the unit is live, and the cursor borrows it.
        unsafe { Cursor::from_raw(clang_getTranslationUnitCursor(self.0)) }.children()
    }

    pub fn complaints(&self) -> Vec<Complaint> {
        // SAFETY: the unit is live, each index is below the count, and each diagnostic is read before it is
        // freed.
        unsafe {
            let read = |index| {
                let diagnostic = clang_getDiagnostic(self.0, index);
                let severity = clang_getDiagnosticSeverity(diagnostic);
                let complaint = (severity >= CXDiagnostic_Error).then(|| Complaint {
                    position: Position::of(clang_getDiagnosticLocation(diagnostic)),
                    message: text(clang_getDiagnosticSpelling(diagnostic)),
                    is_fatal: severity == CXDiagnostic_Fatal,
                });
                clang_disposeDiagnostic(diagnostic);
                complaint
            };
            (0..clang_getNumDiagnostics(self.0)).filter_map(read).collect()
        }
    }

    /// The files that were included, in order, but for Clang's own headers.
    pub fn included_files(&self) -> Vec<PathBuf> {
        extern "C" fn collect(file: CXFile, _: *mut CXSourceLocation, depth: u32, files: CXClientData) {
            // Only the main file has no includer.
            if depth > 0 {
                // SAFETY: `files` is the vector below, which nothing else uses during the visit.
                unsafe { (*files.cast::<Vec<CXFile>>()).push(file) }
            }
        }
        let mut files = Vec::<CXFile>::new();
        // SAFETY: the unit is live, the files are its own, and `collect` gets the type that it expects.
        unsafe {
            clang_getInclusions(self.0, collect, (&raw mut files).cast());
            files.retain(|&file| {
                !file.is_null() && clang_Location_isInSystemHeader(clang_getLocation(self.0, file, 1, 1)) == 0
            });
            files.into_iter().map(|file| text(clang_getFileName(file)).into()).collect()
        }
    }
}

impl Drop for Unit<'_> {
    fn drop(&mut self) {
        // SAFETY: the unit is live, and its cursors and types borrow it, so they are gone.
        unsafe { clang_disposeTranslationUnit(self.0) }
    }
}
