//! Finds the kind of number that an image holds. C's types do not say, but the functions that read and write
//! it do.

use clang_sys::{CXCursor_CallExpr, CXCursor_DeclRefExpr};

use super::syntax::Cursor;
use crate::types::scalar_kind::ScalarKind;

/// The channel type of the first read or write of a function's parameter, in it or in the functions that it
/// calls.
pub fn channel(function: Cursor<'_>, index: usize) -> Option<ScalarKind> {
    let mut uses = vec![(function, index)];
    let mut next = 0;
    while let Some(&(function, index)) = uses.get(next) {
        next += 1;
        let Some(&image) = function.arguments().get(index) else { continue };
        let is_image =
            |cursor: &Cursor<'_>| cursor.kind() == CXCursor_DeclRefExpr && cursor.definition() == image;
        for call in function.descendants().into_iter().filter(|cursor| cursor.kind() == CXCursor_CallExpr) {
            // Clang wraps the name in a conversion.
            let passes_it =
                |argument: &Cursor<'_>| is_image(argument) || argument.children().iter().any(is_image);
            let Some(position) = call.arguments().iter().position(passes_it) else { continue };
            let (name, onward) = (call.name(), (call.definition(), position));
            match name.strip_prefix("read_image").or(name.strip_prefix("write_image")) {
                Some("f") => return Some(ScalarKind::F32),
                Some("h") => return Some(ScalarKind::F16),
                Some("i") => return Some(ScalarKind::I32),
                Some("ui") => return Some(ScalarKind::U32),
                _ if uses.contains(&onward) => {}
                _ => uses.push(onward),
            }
        }
    }
    None
}
