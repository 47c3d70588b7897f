//! The memory that a tuned kernel writes: saved once, restored before each run, and compared after it.

use crate::device::Queue;
use crate::error::{Error, Result};
use crate::memory::{Buffer, DeviceSlice, Image, Pixel, ViewMut};
use crate::types::ClType;
use crate::variant::Tolerance;

pub trait Restorable {
    /// A copy to restore from, on the device where that is possible.
    type Saved;
    /// A copy on the host, to compare.
    type Contents;

    fn save(&self, queue: &Queue) -> Result<Self::Saved>;
    fn restore(&mut self, queue: &Queue, saved: &Self::Saved) -> Result<()>;
    fn contents(&self, queue: &Queue) -> Result<Self::Contents>;
    fn compare(tolerance: Tolerance, got: &Self::Contents, expected: &Self::Contents) -> Result<()>;
}

/// What a tuned kernel writes: a buffer, a view, an image, or a tuple of up to four (tuples nest). Sealed.
#[diagnostic::on_unimplemented(
    message = "the tuner cannot restore and compare `{Self}`",
    note = "pass `&mut buffer`, or for several `&mut (&mut first, &mut second)`"
)]
pub trait Outputs: Restorable {}

macro_rules! slices {
    ($($slice:ty),*) => {$(
        impl<T: ClType> Outputs for $slice {}

        impl<T: ClType> Restorable for $slice {
            type Saved = Buffer<T>;
            type Contents = Vec<T>;

            fn save(&self, queue: &Queue) -> Result<Buffer<T>> {
                let mut saved = queue.zeros_in(self.kind(), self.len())?;
                queue.copy(self, &mut saved).map(|()| saved)
            }

            fn restore(&mut self, queue: &Queue, saved: &Buffer<T>) -> Result<()> {
                queue.copy(saved, self)
            }

            fn contents(&self, queue: &Queue) -> Result<Vec<T>> {
                queue.download(self)
            }

            fn compare(tolerance: Tolerance, got: &Vec<T>, expected: &Vec<T>) -> Result<()> {
                tolerance.check(got, expected)
            }
        }
    )*};
}
slices!(DeviceSlice<T>, Buffer<T>, ViewMut<'_, T>);

impl<P: Pixel, const D: usize> Outputs for Image<P, D> {}

impl<P: Pixel, const D: usize> Restorable for Image<P, D> {
    type Saved = Vec<P>;
    type Contents = Vec<P>;

    fn save(&self, queue: &Queue) -> Result<Vec<P>> {
        queue.download_image(self)
    }

    fn restore(&mut self, queue: &Queue, saved: &Vec<P>) -> Result<()> {
        queue.write_image(self, saved)
    }

    fn contents(&self, queue: &Queue) -> Result<Vec<P>> {
        queue.download_image(self)
    }

    fn compare(tolerance: Tolerance, got: &Vec<P>, expected: &Vec<P>) -> Result<()> {
        tolerance.check(got, expected)
    }
}

impl<O: Outputs + ?Sized> Outputs for &mut O {}

impl<O: Outputs + ?Sized> Restorable for &mut O {
    type Saved = O::Saved;
    type Contents = O::Contents;

    fn save(&self, queue: &Queue) -> Result<O::Saved> {
        O::save(self, queue)
    }

    fn restore(&mut self, queue: &Queue, saved: &O::Saved) -> Result<()> {
        O::restore(self, queue, saved)
    }

    fn contents(&self, queue: &Queue) -> Result<O::Contents> {
        O::contents(self, queue)
    }

    fn compare(tolerance: Tolerance, got: &O::Contents, expected: &O::Contents) -> Result<()> {
        O::compare(tolerance, got, expected)
    }
}

macro_rules! tuples {
    ($(($($O:ident $index:tt),*))*) => {$(
        impl<$($O: Outputs),*> Outputs for ($($O,)*) {}

        impl<$($O: Outputs),*> Restorable for ($($O,)*) {
            type Saved = ($($O::Saved,)*);
            type Contents = ($($O::Contents,)*);

            fn save(&self, queue: &Queue) -> Result<Self::Saved> {
                Ok(($(self.$index.save(queue)?,)*))
            }

            fn restore(&mut self, queue: &Queue, saved: &Self::Saved) -> Result<()> {
                $(self.$index.restore(queue, &saved.$index)?;)*
                Ok(())
            }

            fn contents(&self, queue: &Queue) -> Result<Self::Contents> {
                Ok(($(self.$index.contents(queue)?,)*))
            }

            fn compare(tolerance: Tolerance, got: &Self::Contents, expected: &Self::Contents) -> Result<()> {
                $(
                    $O::compare(
                        tolerance, &got.$index, &expected.$index
                    ).map_err(|error| in_output(error, $index))?;
                )*
                Ok(())
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

fn in_output(error: Error, index: usize) -> Error {
    match error {
        Error::Mismatch { difference, .. } => Error::mismatch(format!(".{index}{difference}")),
        other => other,
    }
}
