//! What a search found: as data, as text and as a picture. Nothing here touches a device or a file.

mod plot;
pub(super) mod results;
mod table;
