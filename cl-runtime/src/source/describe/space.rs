//! The address space of a read-only table.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::types::definition::{Definition, OptionValue, ToDefinition};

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
    #[inline]
    fn settled(self, auto_is_constant: bool) -> Self {
        match self {
            Self::Auto if auto_is_constant => Self::Constant,
            Self::Auto => Self::Global,
            chosen => chosen,
        }
    }

    pub(crate) fn qualifier(self) -> &'static str {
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
        Self::parse_option(text).map_err(|problem| Error::parse(text, problem))
    }
}

impl ToDefinition for Space {
    fn to_definition(&self) -> Result<Definition, String> {
        let companion = Some(("_IS_CONSTANT", if *self == Self::Constant { "1" } else { "0" }));
        Ok(Definition { companion, ..Definition::of(self.qualifier()) })
    }
}

#[diagnostic::do_not_recommend]
impl OptionValue for Space {
    #[inline]
    fn option_key(&self, auto_is_constant: bool) -> u128 {
        self.settled(auto_is_constant) as u128
    }

    fn option_text(&self) -> String {
        self.to_string()
    }

    fn parse_option(text: &str) -> Result<Self, String> {
        let plain = text.to_lowercase().replace(['_', '-', ' '], "");
        match plain.strip_suffix("memory").or(plain.strip_suffix("mem")).unwrap_or(&plain) {
            "global" => Ok(Self::Global),
            "constant" | "const" => Ok(Self::Constant),
            "auto" => Ok(Self::Auto),
            _ => Err("expected `global`, `constant` or `auto`".to_owned()),
        }
    }

    /// `Auto` only ever builds one of these two.
    fn own_values() -> Vec<Self> {
        vec![Self::Global, Self::Constant]
    }

    fn settle_auto(&mut self, auto_is_constant: bool) {
        *self = self.settled(auto_is_constant);
    }
}
