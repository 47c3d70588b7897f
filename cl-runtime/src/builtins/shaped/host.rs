//! What only the host can do with a shaped array.

use super::shared::NdSlice;
use crate::device::Queue;
use crate::error::Result;
use crate::memory::NdBuffer;
use crate::types::ClType;

impl<T: Clone, const N: usize> NdSlice<'_, T, N> {
    /// A copy of the elements, the last axis changing fastest. It is for the host alone.
    pub fn to_vec(self) -> Vec<T> {
        (0..self.len()).map(|position| self[self.axes.index_at(position)].clone()).collect()
    }
}

impl Queue {
    /// A new array of zeros.
    ///
    /// ```
    /// let queue = cl_runtime::Device::best()?.queue()?;
    /// let table = queue.zeros_shaped::<f32, 2>([2, 3])?;
    /// assert_eq!(queue.download(table.flat())?, [0.0; 6]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`zeros`](Self::zeros), and [`Error::Argument`](crate::Error::Argument) if the product of the
    /// shape overflows.
    pub fn zeros_shaped<T: ClType, const N: usize>(&self, shape: [usize; N]) -> Result<NdBuffer<T, N>> {
        // `into_shape` has the error for an overflow.
        let len = shape.into_iter().try_fold(1, usize::checked_mul).unwrap_or(0);
        self.zeros(len)?.into_shape(shape)
    }

    /// A new array with a copy of `data`, which may be a window or a transpose of the host's memory.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let queue = Device::best()?.queue()?;
    /// let table = queue.upload_shaped(NdSlice::new(&[1, 2, 3, 4, 5, 6], [2, 3]).transposed())?;
    /// assert_eq!(queue.download(table.flat())?, [1, 4, 2, 5, 3, 6]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`upload`](Self::upload).
    pub fn upload_shaped<T: ClType, const N: usize>(
        &self,
        data: NdSlice<'_, T, N>,
    ) -> Result<NdBuffer<T, N>> {
        let flat = data.as_flat().map_or_else(|| self.upload(&data.to_vec()), |flat| self.upload(flat));
        flat?.into_shape(data.shape())
    }
}
