//! Following a [`DevicePtr`] in device code.

use cl_macros::device;

use crate::types::DevicePtr;

#[device(builtin)]
impl<T> DevicePtr<T> {
    /// The raw pointer, which `unsafe` device code can read and write through.
    ///
    /// On the host it has the same address, which leads somewhere only for memory that the host shares.
    #[intrinsic(name = "as_raw_pointer")]
    pub fn as_ptr(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.address() as usize)
    }
}

#[device(twins)]
impl<T> DevicePtr<T> {
    pub fn is_null(self) -> bool {}
    #[intrinsic(name = "wrapping_offset")]
    pub fn wrapping_add(self, elements: usize) -> Self {}
}
