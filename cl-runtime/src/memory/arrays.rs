//! Uploads and downloads of `ndarray` arrays.

use ndarray::{Array, ArrayRef, Dimension, IntoDimension};

use super::buffer::Buffer;
use super::copies::reserve;
use super::slice::DeviceSlice;
use crate::device::Queue;
use crate::error::{Error, Result};
use crate::types::ClType;

impl Queue {
    /// A new buffer with an array's elements in row-major order, whatever its order in memory.
    pub fn upload_array<T: ClType, D: Dimension>(&self, array: &ArrayRef<T, D>) -> Result<Buffer<T>> {
        match array.as_slice() {
            Some(elements) => self.upload(elements),
            None => {
                let mut elements = reserve(array.len())?;
                // By slices, so that a large element is never on the stack.
                array.iter().for_each(|element| elements.extend_from_slice(std::slice::from_ref(element)));
                self.upload(&elements)
            }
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
