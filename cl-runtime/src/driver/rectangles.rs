//! The commands that move a rectangle or a box of bytes.
//!
//! OpenCL has them only for buffers, and they are used only where the array starts at a whole layer of its buffer.
//! Otherwise each row is a command of its own, and the event is the last one's.
//!
//! Every `# Safety` here starts with that of `commands`: both sides are in bounds, of one size, and not empty.

use std::ffi::c_void;
use std::ops::Range;

use super::event::Event;
use super::queue::DriverQueue;
use super::storage::{Mem, Storage};
use crate::error::Result;

/// Where the rows of a box lie in some memory. Everything but the counts of rows and layers is in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    /// Where the whole array starts.
    pub array_start: usize,
    /// Where the box starts.
    pub start: usize,
    /// The length of a row, the number of rows in a layer, and the number of layers.
    pub size: [usize; 3],
    pub row_pitch: usize,
    pub layer_pitch: usize,
}

impl Rows {
    /// Each row, in order.
    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        let [bytes, rows, layers] = self.size;
        (0..rows * layers).map(move |row| {
            let start = self.start + row / rows * self.layer_pitch + row % rows * self.row_pitch;
            start..start + bytes
        })
    }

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

impl DriverQueue {
    /// # Safety
    ///
    /// The rows `to` of `host` must be writable, and unused, until the event completes.
    pub unsafe fn read_rows(
        &self,
        source: &Storage,
        from: Rows,
        host: *mut c_void,
        to: Rows,
    ) -> Result<Event> {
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

    /// # Safety
    ///
    /// The rows `from` of `host` must be readable, and unchanged, until the event completes.
    pub unsafe fn write_rows(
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

    /// # Safety
    ///
    /// `source` and `target` must be different allocations.
    pub unsafe fn copy_rows(
        &self,
        source: &Storage,
        from: Rows,
        target: &Storage,
        to: Rows,
    ) -> Result<Event> {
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

    /// Enqueues `command` for each of `rows`, with the start of the same row of `other`.
    fn row_by_row(
        &self,
        rows: Rows,
        other: Rows,
        command: impl Fn(Range<usize>, usize) -> Result<Event>,
    ) -> Result<Event> {
        let mut last = None;
        for (row, other) in rows.ranges().zip(other.ranges()) {
            // After a failure the caller gives up the host's memory, which the earlier rows may still be using.
            last = Some(command(row, other.start).inspect_err(|_| _ = self.finish())?);
        }
        last.map_or_else(|| self.marker(), Ok)
    }
}
