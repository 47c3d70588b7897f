//! The calls that led to a fault.
//!
//! Those that were inlined are known at translation. A function of its own may be called from several places,
//! so as a fault travels out of it the caller notes which of them it was: a *route*, by its index among that
//! function's.
//!
//! ```text
//! kernel calls f at line 10, and again at line 20     f's routes are [10] and [20]
//! a check in f fails during the second call           the device notes route 1;
//!                                                     the host prints "called from line 20"
//! ```
//!
//! Invariant: a route never changes its index, which is part of the generated code.

use crate::ir::Line;

/// Names a function of its own while it is being translated. The kernel's is 0.
pub(super) type BodyId = usize;

/// How a place in the code is reached from the start of the function that it ends up in.
#[derive(Clone, Debug)]
pub struct Route {
    /// The lines of the calls, innermost first.
    pub(super) calls: Vec<Line>,
    pub(super) body: BodyId,
}

/// For each function of its own, the calls of it.
#[derive(Debug, Default)]
pub struct Routes(Vec<Vec<Route>>);

impl Routes {
    pub(super) fn new_body(&mut self) -> BodyId {
        self.0.push(Vec::new());
        self.0.len() - 1
    }

    /// Notes a call of `callee`, and gives its index among those of that function.
    pub(super) fn add(&mut self, callee: BodyId, route: Route) -> usize {
        self.0[callee].push(route);
        self.0[callee].len() - 1
    }

    /// The lines of all the calls that led to a place, innermost first. `taken` has the routes that the
    /// device noted.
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
