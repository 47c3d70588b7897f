//! The commands that move a rectangle or a box of bytes.
//!
//! OpenCL has them only for buffers, and they are used only where the array starts at a whole layer of its
//! buffer. Otherwise each row is a command of its own, and the event is the last one's.

use std::ffi::c_void;
use std::ops::Range;

use super::event::Event;
use super::queue::Queue;
use super::storage::{Mem, Storage};
use crate::backend::descriptions::Rows;
use crate::backend::interface::{RowCopies, Submit, Transfers};
use crate::error::Result;

impl Rows {
    /// The buffer, if one command can move these rows of `storage`. In any other array they would wrap around
    /// what the driver takes for the end of a row or a layer, and not every driver allows that.
    fn in_one_command(self, storage: &Storage) -> Option<&Mem> {
        match storage {
            Storage::Object(mem) if self.array_start.is_multiple_of(self.layer_pitch) => Some(mem),
            _ => None,
        }
    }

    /// The start as OpenCL takes it: a byte, a row and a layer.
    fn origin(self) -> [usize; 3] {
        [
            self.start % self.row_pitch,
            self.start % self.layer_pitch / self.row_pitch,
            self.start / self.layer_pitch,
        ]
    }
}

impl Queue {
    /// Enqueues `command` for each of `rows`, with the start of the same row of `other`.
    fn row_by_row(
        &self,
        rows: Rows,
        other: Rows,
        command: impl Fn(Range<usize>, usize) -> Result<Event>,
    ) -> Result<Event> {
        let mut last = None;
        for (row, other) in rows.ranges().zip(other.ranges()) {
            // After a failure the caller gives up the host's memory, which the earlier rows may still be
            // using.
            last = Some(command(row, other.start).inspect_err(|_| _ = self.finish())?);
        }
        last.map_or_else(|| self.marker(), Ok)
    }
}

impl RowCopies<Storage, Event> for Queue {
    unsafe fn read_rows(&self, source: &Storage, from: Rows, host: *mut c_void, to: Rows) -> Result<Event> {
        let Some(mem) = from.in_one_command(source) else {
            // SAFETY: the caller's promise.
            return self
                .row_by_row(from, to, |row, start| unsafe { self.read(source, row, host.byte_add(start)) });
        };
        enqueue!(
            self,
            clEnqueueReadBufferRect(
                self.raw(),
                mem.raw(),
                0,
                from.origin().as_ptr(),
                to.origin().as_ptr(),
                from.size.as_ptr(),
                from.row_pitch,
                from.layer_pitch,
                to.row_pitch,
                to.layer_pitch,
                host
            )
        )
    }

    unsafe fn write_rows(
        &self,
        target: &Storage,
        to: Rows,
        host: *const c_void,
        from: Rows,
    ) -> Result<Event> {
        let Some(mem) = to.in_one_command(target) else {
            // SAFETY: the caller's promise.
            return self
                .row_by_row(to, from, |row, start| unsafe { self.write(target, row, host.byte_add(start)) });
        };
        enqueue!(
            self,
            clEnqueueWriteBufferRect(
                self.raw(),
                mem.raw(),
                0,
                to.origin().as_ptr(),
                from.origin().as_ptr(),
                to.size.as_ptr(),
                to.row_pitch,
                to.layer_pitch,
                from.row_pitch,
                from.layer_pitch,
                host
            )
        )
        .inspect(|_| self.mark_initialised(mem))
    }

    unsafe fn copy_rows(&self, source: &Storage, from: Rows, target: &Storage, to: Rows) -> Result<Event> {
        let (Some(source), Some(target)) = (from.in_one_command(source), to.in_one_command(target)) else {
            // SAFETY: the caller's promise.
            return self.row_by_row(from, to, |row, start| unsafe { self.copy(source, row, target, start) });
        };
        enqueue!(
            self,
            clEnqueueCopyBufferRect(
                self.raw(),
                source.raw(),
                target.raw(),
                from.origin().as_ptr(),
                to.origin().as_ptr(),
                from.size.as_ptr(),
                from.row_pitch,
                from.layer_pitch,
                to.row_pitch,
                to.layer_pitch
            )
        )
        .inspect(|_| self.mark_initialised(target))
    }
}
