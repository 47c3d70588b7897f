//! Types that bring their own code.
//!
//! The function that gives the code travels inside the type's `Layout`, so a program gets it wherever the type
//! appears, however deeply it is nested.

use super::source::Source;
use crate::info::DeviceInfo;
use crate::types::Layout;

/// Adds a component's code to an empty program.
pub struct Hook(pub fn(Source, &DeviceInfo) -> Source);

/// What a type contributes, if it is a component.
pub(in crate::source) fn contribution(layout: &Layout, device: &DeviceInfo) -> Option<Source> {
    let rust = layout.as_structure()?.rust.as_ref()?;
    let Hook(contribute) = rust.component?.downcast_ref()?;
    Some(contribute(Source::new(rust.path), device))
}
