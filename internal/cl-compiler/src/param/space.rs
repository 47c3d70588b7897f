//! The address space of a read-only table.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// Where a kernel reads a `&[T]` from.
///
/// It parses from `global`, `__global`, `global_mem` and the like, in any letter case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// `__global`.
    Global,
    /// `__constant`. A launch whose table is over the device's limit fails.
    Constant,
    /// Constant when all the launch's tables together fit the device's limits, else global.
    #[default]
    Auto,
}

impl Space {
    #[doc(hidden)]
    pub fn qualifier(self) -> &'static str {
        if self == Self::Constant { "__constant" } else { "__global" }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Global => "global",
            Self::Constant => "constant",
            Self::Auto => "auto",
        })
    }
}

impl FromStr for Space {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse_space(text).map_err(|problem| Error::parse(text, problem))
    }
}

/// The space that `text` names, or what was expected.
pub fn parse_space(text: &str) -> Result<Space, String> {
    let plain = text.to_lowercase().replace(['_', '-', ' '], "");
    match plain.strip_suffix("memory").or(plain.strip_suffix("mem")).unwrap_or(&plain) {
        "global" => Ok(Space::Global),
        "constant" | "const" => Ok(Space::Constant),
        "auto" => Ok(Space::Auto),
        _ => Err("expected `global`, `constant` or `auto`".to_owned()),
    }
}
