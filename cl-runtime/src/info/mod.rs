//! What a device is and can do, and what follows from who wrote its driver. Nothing here calls a driver.

mod description;
mod quirks;

pub use description::{DeviceInfo, DeviceKind, MemoryKind, Vendor};
pub(crate) use quirks::Quirks;
