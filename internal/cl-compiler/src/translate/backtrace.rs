//! The calls that led to a fault.
//!
//! Those that were inlined are known at translation. A function of its own may be called from several places, so as a
//! fault travels out of it the caller notes which of them it was: a *route*, by its index among that function's.

use super::state::Translator;
use crate::ir::Line;

/// Names a function of its own while it is being translated. The kernel's is 0.
pub(super) type BodyId = usize;

/// How a place in the code is reached from the start of the function that it ends up in.
#[derive(Clone, Debug)]
pub struct Route {
    /// The lines of the calls, innermost first.
    calls: Vec<Line>,
    body: BodyId,
}

/// For each function of its own, the calls of it.
#[derive(Debug, Default)]
pub struct Routes(Vec<Vec<Route>>);

impl Routes {
    pub(super) fn new_body(&mut self) -> BodyId {
        self.0.push(Vec::new());
        self.0.len() - 1
    }

    /// The lines of all the calls that led to a place, innermost first. `taken` has the routes that the device noted.
    pub fn calls_to(&self, place: &Route, taken: impl Iterator<Item = usize>) -> Vec<Line> {
        let (mut calls, mut body) = (place.calls.clone(), place.body);
        for index in taken {
            let Some(route) = self.0.get(body).and_then(|routes| routes.get(index)) else { break };
            calls.extend(&route.calls);
            body = route.body;
        }
        calls
    }
}

impl Translator {
    /// The route to the code that is being translated.
    pub fn route(&self) -> Route {
        let mut calls = Vec::new();
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            // What calls a `device_fn!` is not its author's code.
            let is_from_outside =
                || self.frames[..depth].iter().all(|outer| outer.function.id != frame.function.id);
            if frame.is_own_function() || frame.is_closure && is_from_outside() {
                break;
            }
            calls.extend((!frame.is_closure && !frame.function.header.is_builtin).then_some(frame.called_at));
        }
        Route { calls, body: self.body }
    }

    /// Notes a call from the current line, and gives its index among those of that function.
    pub fn add_route(&mut self, callee: BodyId) -> usize {
        let mut route = self.route();
        route.calls.insert(0, self.line);
        self.routes.0[callee].push(route);
        self.routes.0[callee].len() - 1
    }
}
