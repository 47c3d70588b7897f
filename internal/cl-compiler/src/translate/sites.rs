//! The checks and prints that have been translated, and the calls that lead to each.
//!
//! A device reports only numbers. These tables let the host turn them into a message and a backtrace:
//!
//! ```text
//! a[i]     the device has `check i < a_len, site 3, values (i, a_len)`; site 3 has the line and the message
//! ```
//!
//! Invariant: a site's number is its index in `list`, and never changes.

use super::backtrace::{BodyId, Route, Routes};
use super::message::Site;
use super::scopes::Scopes;
use crate::ir::{Line, SiteId};

pub(super) struct Sites {
    pub list: Vec<Site>,
    pub routes: Routes,
    /// The function of its own that the statements go into.
    pub body: BodyId,
}

impl Sites {
    pub fn new() -> Self {
        let mut routes = Routes::default();
        Self { list: Vec::new(), body: routes.new_body(), routes }
    }

    pub fn add(&mut self, site: Site) -> SiteId {
        self.list.push(site);
        self.list.len() - 1
    }

    /// The route to the code that is being translated.
    pub fn route(&self, scopes: &Scopes) -> Route {
        Route { calls: scopes.inlined_calls(), body: self.body }
    }

    /// Notes a call from this line, and gives its index among those of that function.
    pub fn add_call(&mut self, callee: BodyId, line: Line, scopes: &Scopes) -> usize {
        let mut route = self.route(scopes);
        route.calls.insert(0, line);
        self.routes.add(callee, route)
    }
}
