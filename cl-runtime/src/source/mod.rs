//! Programs as descriptions, and how they become OpenCL C. Nothing here needs a driver.
//!
//! `describe` holds what the user declared, `emit` writes C from it, `preprocess` pastes the included files into that
//! text, and `diagnostics` leads the compiler's messages back to the user's lines.

mod describe;
mod diagnostics;
mod emit;
mod preprocess;
mod rendered;

pub use describe::component::{Component, DerivedComponent, component_hook};
pub use describe::fragment::{
    Embedded, EmbeddedFiles, ExternBlock, Fragment, embedded_file, embedded_text, snippet_fragment,
};
pub use describe::kernel::{Kernel, Param};
pub(crate) use describe::kernel::{Mutability, ParamKind};
pub use describe::options::Options;
pub(crate) use describe::rust_body::RustBody;
pub use describe::rust_body::RustInput;
pub use describe::snippet::Snippet;
pub use describe::source::Source;
pub use describe::space::Space;
pub(crate) use diagnostics::conflicts::Rebuild;
pub(crate) use diagnostics::log;
pub(crate) use emit::hidden::HiddenWords;
pub(crate) use emit::log_format::{HEADER_WORDS, LOG_WORDS, LogContents, Messages};
pub(crate) use preprocess::files::Reading;
pub(crate) use rendered::{Entry, Grouping, Rendered};
