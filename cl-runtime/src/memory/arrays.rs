//! Uploads and downloads of `ndarray` arrays.

use ndarray::{Array, ArrayRef, Dimension, IntoDimension};

use super::buffer::Buffer;
use super::slice::DeviceSlice;
use crate::device::Queue;
use crate::error::{Error, Result};
use crate::types::ClType;

impl Queue {
    /// A new buffer with an array's elements in row-major order, whatever its order in memory.
    pub fn upload_array<T: ClType, D: Dimension>(&self, array: &ArrayRef<T, D>) -> Result<Buffer<T>> {
        match array.as_slice() {
            Some(elements) => self.upload(elements),
            None => self.upload(&array.iter().copied().collect::<Vec<T>>()),
        }
    }

    /// The elements of `source` as a row-major array of this shape.
    pub fn download_array<T: ClType, S: IntoDimension>(
        &self,
        source: &DeviceSlice<T>,
        shape: S,
    ) -> Result<Array<T, S::Dim>> {
        let shape = shape.into_dimension();
        let subject = format!("an array of shape {:?} from {} elements", shape.slice(), source.len());
        Array::from_shape_vec(shape, self.download(source)?).map_err(|error| Error::argument(subject, error))
    }
}
