//! An address space as the value of an option.

use cl_compiler::source::{Space, parse_space};

use crate::types::definition::{Definition, OptionValue, ToDefinition};

#[inline]
fn settled(space: Space, auto_is_constant: bool) -> Space {
    match space {
        Space::Auto if auto_is_constant => Space::Constant,
        Space::Auto => Space::Global,
        chosen => chosen,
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
        settled(*self, auto_is_constant) as u128
    }

    fn option_text(&self) -> String {
        self.to_string()
    }

    fn parse_option(text: &str) -> Result<Self, String> {
        parse_space(text)
    }

    /// `Auto` only ever builds one of these two.
    fn own_values() -> Vec<Self> {
        vec![Self::Global, Self::Constant]
    }

    fn settle_auto(&mut self, auto_is_constant: bool) {
        *self = settled(*self, auto_is_constant);
    }
}
