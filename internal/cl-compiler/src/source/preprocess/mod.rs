//! Includes, and the text that they make.
//!
//! A driver would look for a leftover `#include` in the working directory, where no cache key sees it, so
//! every one is replaced by its file. Conditions stay in the text, because only the device's compiler knows
//! its own macros.
//!
//! | File | Job |
//! | --- | --- |
//! | `files` | finds and reads files |
//! | `includes`, `guards`, `computed` | paste them, leaving out what a guard is sure to skip |
//! | `growth`, `scenarios` | keep the text in step with the input |
//! | `tracker`, `condition`, `expand` | follow macros and conditions as far as the host can |
//! | `review` | refuses code that would compile to something else than was meant |
//! | `live_code`, `definitions`, `misuses` | read the text for names that two parts of a program both use |

mod computed;
mod condition;
pub(crate) mod definitions;
mod expand;
pub(crate) mod files;
pub(crate) mod growth;
mod guards;
pub(crate) mod includes;
pub(crate) mod live_code;
pub(crate) mod misuses;
pub(crate) mod review;
mod scenarios;
mod tracker;
