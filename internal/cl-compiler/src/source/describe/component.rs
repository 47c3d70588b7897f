//! Types that bring their own code.
//!
//! A component's `Layout` says that it is one, so a program gets its code wherever the type appears, however
//! deeply it is nested. The function that gives the code is kept here, under the type's id, because a layout
//! cannot name `Source`.
//!
//! Invariant: the function is registered before any layout of its type exists.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use super::source::Source;
use crate::info::DeviceInfo;
use crate::types::Layout;

/// Adds a component's code to an empty program.
#[derive(Clone, Copy)]
pub struct Hook(pub fn(Source, &DeviceInfo) -> Source);

/// No user's code runs under this lock, so a panic cannot leave it half changed.
static HOOKS: RwLock<BTreeMap<TypeId, Hook>> = RwLock::new(BTreeMap::new());

impl Hook {
    /// Makes it the hook of the struct with this id.
    pub fn register(self, id: TypeId) {
        HOOKS.write().unwrap_or_else(PoisonError::into_inner).insert(id, self);
    }
}

/// What a type contributes, if it is a component.
pub(in crate::source) fn contribution(layout: &Layout, device: &DeviceInfo) -> Option<Source> {
    let rust = layout.as_structure()?.rust.as_ref().filter(|rust| rust.is_component)?;
    let Hook(contribute) = *HOOKS.read().unwrap_or_else(PoisonError::into_inner).get(&rust.id)?;
    Some(contribute(Source::new(rust.path), device))
}
