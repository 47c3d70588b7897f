//! C text as the value of an option.
//!
//! It becomes part of `safe` kernels, so it is made only by an unsafe call and never parsed from a command
//! line or file.

use std::fmt;
use std::sync::Arc;

use crate::types::definition::{Definition, OptionValue, ToDefinition};

/// OpenCL C chosen at run time, as an option of a variant. The default is empty.
///
/// It becomes the option's `#define`, or whole lines of code where the block says `source!(option);`.
///
/// ```
/// use cl_runtime::{Snippet, prelude::*};
///
/// kernel_variant! {
///     struct Map { formula: Snippet = "x" }
///
///     unsafe extern "OpenCL" {
///         safe fn map(xs: &mut [f32]) {
///             "size_t i = get_global_id(0); if (i < xs_len) { float x = xs[i]; xs[i] = FORMULA; }"
///         }
///     }
/// }
///
/// // SAFETY: the text touches no memory.
/// let squares = Map::default().with_formula(unsafe { Snippet::new("x * x") });
/// assert!(squares.source(&DeviceInfo::default())?.contains("#define FORMULA x * x"));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Snippet {
    digest: u128,
    text: Arc<str>,
}

impl Snippet {
    /// A snippet with this text.
    ///
    /// # Safety
    ///
    /// Every `safe` kernel that is given the snippet must keep its promise with this text in it: it stays in
    /// bounds, writes only through `&mut` parameters, and fits its private memory.
    pub unsafe fn new(text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        let mut digest = [0; 16];
        // An option's key leaves its top byte free.
        digest[..15].copy_from_slice(&blake3::hash(text.as_bytes()).as_bytes()[..15]);
        Self { digest: u128::from_le_bytes(digest), text: text.into() }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Default for Snippet {
    fn default() -> Self {
        // SAFETY: `Variant::default` offers the empty text, so a `safe` kernel's promise covers it.
        unsafe { Self::new("") }
    }
}

impl fmt::Debug for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snippet").field(&self.text).finish()
    }
}

impl ToDefinition for Snippet {
    fn to_definition(&self) -> Result<Definition, String> {
        Ok(Definition::of(&self.text))
    }
}

#[diagnostic::do_not_recommend]
impl OptionValue for Snippet {
    fn option_key(&self, _: bool) -> u128 {
        self.digest
    }

    fn option_text(&self) -> String {
        format!("<code {:012x}>", self.digest >> 72)
    }

    fn parse_option(_: &str) -> Result<Self, String> {
        Err("code is never read from text; build it with `Snippet::new`".to_owned())
    }
}
