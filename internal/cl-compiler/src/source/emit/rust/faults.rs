//! Checks and prints, and how an item carries on after a fault.
//!
//! A failed check fills in a private record and leaves. Only at the end of the kernel, or of a region that a
//! faulted item skips, is the record sent to the log, so that each check costs a comparison and little code.

use super::code::{Code, list};
use super::control::BARRIER;
use super::writer::{Destination, Writer};
use crate::ir::{Expr, Scalar, SiteId, Stmt};
use crate::source::emit::call_trail;
use crate::source::emit::log_format::{self, LOG_ARGUMENTS};

impl Writer<'_, '_> {
    pub fn check(&mut self, site: SiteId, condition: &Expr, values: &[Expr]) {
        self.unit.longest_fault = self.unit.longest_fault.max(Some(values.len()));
        let words = list(values.iter().map(|value| self.word(value)));
        // Sites count from 1 here, so that 0 can mean no fault.
        let fields =
            if values.is_empty() { (site + 1).to_string() } else { format!("{}, {{{words}}}", site + 1) };
        let record = if self.on_fault.is_some() { "fault" } else { "*fault" };
        let failure = format!("{{ {record} = (clrs_fault){{{fields}}}; {} }}", self.leave());
        if condition.as_truth() == Some(false) {
            return self.put(failure);
        }
        let fails = self.expr(&condition.clone().negated());
        self.put(format!("if ({fails}) {failure}"));
    }

    pub fn print(&mut self, site: SiteId, values: &[Expr]) {
        let reserve = self.unit.helper("print", |_, name| log_format::print_function(name));
        let call = format!("{reserve}({LOG_ARGUMENTS}, {site}, {})", values.len());
        if values.is_empty() {
            return self.put(format!("{call};"));
        }
        self.braced("", |this| {
            this.put(format!("__global ulong* record = {call};"));
            this.braced("if (record)", |this| {
                for (index, value) in values.iter().enumerate() {
                    let word = this.word(value);
                    this.put(format!("record[{index}] = {word};"));
                }
            });
        });
    }

    /// An integer whose low bits are the number's.
    fn word(&mut self, value: &Expr) -> Code {
        match (value.as_number(), value.ty.lane()) {
            (Some(number), Some(ty)) if ty.is_float() => Code::atom(format!("{:#x}", number.bits)),
            (_, Some(ty)) if Scalar::is_float(ty) => {
                let bits = self.unit.type_name(&value.ty.with_lane(ty.unsigned()));
                Code::call(&format!("as_{bits}"), [self.expr(value)])
            }
            _ => self.loose(value),
        }
    }

    /// The statement that follows a fault.
    fn leave(&mut self) -> String {
        match self.on_fault {
            Some(destination) => self.goto(destination),
            None => self.return_statement(),
        }
    }

    pub fn fault_pointer(&self) -> Code {
        if self.on_fault.is_some() { Code::atom("fault").prefixed("&") } else { Code::atom("fault") }
    }

    pub fn leave_if_faulted(&mut self, route: usize) {
        let site = if self.on_fault.is_some() { "fault.site" } else { "fault->site" };
        let leave = self.leave();
        let note = self.unit.helper("called_from", |_, name| call_trail::noting_function(name));
        let (fault, (code, bits)) = (self.fault_pointer(), call_trail::code(route));
        self.put(format!("if ({site}) {{ {note}({fault}, {code}, {bits}); {leave} }}"));
    }

    /// Writes a kernel's statements, and after them what a fault among them leads to: its report, and then
    /// `after`.
    pub fn reporting(&mut self, body: &[Stmt], after: &str) {
        let (start, end) = (self.lines.len(), Destination::Report(self.region_count));
        let outer = self.on_fault.replace(end);
        self.block(body);
        self.on_fault = outer;
        if self.is_jumped_to(end) {
            self.put_at(start, "clrs_fault fault = {0};");
            self.put_label(end);
            self.put(format!("if (fault.site) {{ clrs_report({LOG_ARGUMENTS}, &fault);{after} }}"));
        }
    }

    pub fn region(&mut self, body: &[Stmt]) {
        self.region_count += 1;
        self.braced("if (!has_faulted)", |this| this.reporting(body, " has_faulted = true;"));
    }

    /// Votes take turns between two flags, since an item may come to the next before another has read this
    /// one.
    pub fn vote(&mut self) {
        self.put("if (has_faulted) atomic_or(clrs_votes + clrs_turn, 1u);");
        self.put(BARRIER);
        if self.has_matrix_steps() {
            self.braced("if (clrs_votes[clrs_turn])", |this| {
                this.await_matrix_steps();
                this.put("return;");
            });
        } else {
            self.put("if (clrs_votes[clrs_turn]) return;");
        }
        self.put("clrs_turn ^= 1;");
    }
}
