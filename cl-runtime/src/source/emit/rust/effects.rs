//! The operations that happen once and in their place: fences, stores, sub-group exchanges and calls of the user's C.

use std::sync::Arc;

use super::code::Code;
use super::expressions::{lane_count, pixel_lanes};
use super::unit::{Unit, static_function};
use super::writer::Writer;
use crate::info::SubGroups;
use crate::ir::{Effect, Expr, Type, Variable};
use crate::source::emit::log_format::{self, LOG_ARGUMENTS};

impl Writer<'_, '_> {
    pub fn effect(&mut self, effect: &Effect, args: &[Expr], result: Option<&Arc<Variable>>) {
        let mut codes = self.exact_arguments(args);
        let function = match effect {
            Effect::Atomic(op) if result.is_none_or(|old| self.scopes.mentions(old) == 1) => {
                self.unit.unread_atomic(*op, &args[0].ty)
            }
            Effect::Atomic(op) => self.unit.atomic(*op, &args[0].ty),
            Effect::Fence => self.unit.fence(),
            Effect::StoreVector => {
                self.unit.computes_with(&args[0].ty);
                codes.insert(1, Code::atom("0"));
                format!("vstore{}", lane_count(&args[0].ty))
            }
            Effect::WritePixel => {
                let (suffix, lane) = pixel_lanes(&args[2].ty);
                codes[2] = self.converted(codes[2].clone(), &args[2].ty, &Type::Vector(lane, 4));
                format!("write_image{suffix}")
            }
            Effect::Shuffle => self.unit.shuffle(),
            Effect::Ballot => self.unit.ballot(),
            Effect::HasLaunchFaulted => {
                codes.push(Code::atom(LOG_ARGUMENTS));
                self.unit.helper("has_launch_faulted", |_, name| log_format::question_function(name))
            }
            Effect::Opaque if self.unit.device.compiler_quirks().aborts_on_assembly => {
                return self.put("{ volatile int clrs_opaque = __LINE__; }");
            }
            Effect::Opaque => return self.put(r#"__asm__ volatile("");"#),
            Effect::Extern(name) => name.to_string(),
        };
        // A faulted item takes part too, but has skipped the checks that make its value safe to compute.
        if effect.is_collective() && self.region_count > 0 && args[0].is_larger_than(1) {
            codes[0] = Code::atom("has_faulted").choose(Code::atom("0"), codes[0].clone());
        }
        self.put_call(Code::call(&function, codes), result);
    }
}

impl Unit<'_> {
    fn shuffle(&mut self) -> String {
        self.helper("shuffle", |unit, name| {
            let body: &[&str] = match unit.device.sub_groups() {
                Some(SubGroups::Ptx) => &[
                    "uint found;",
                    r#"asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;" : "=r"(found) : "r"(value), "r"(lane), "r"(lanes));"#,
                    "return found;",
                ],
                Some(SubGroups::Intel) => &["return intel_sub_group_shuffle(value, lane);"],
                _ => &["return sub_group_shuffle(value, lane);"],
            };
            static_function(&format!("uint {name}(uint value, uint lane, uint lanes)"), body)
        })
    }

    fn ballot(&mut self) -> String {
        self.helper("ballot", |unit, name| {
            let body: &[&str] = match unit.device.sub_groups() {
                Some(SubGroups::Ptx) => &[
                    "uint found;",
                    r#"asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }""#,
                    r#"    : "=r"(found) : "r"(holds), "r"(lanes));"#,
                    "return found;",
                ],
                // Every driver with sub-groups can add, but not all have `cl_khr_subgroup_ballot`.
                _ => &[
                    "uint lane = get_sub_group_local_id(), bit = holds << lane;",
                    "ulong high = get_max_sub_group_size() > 32 ? sub_group_reduce_add(lane < 32 ? 0 : bit) : 0;",
                    "return (high << 32) | sub_group_reduce_add(lane < 32 ? bit : 0);",
                ],
            };
            static_function(&format!("ulong {name}(uint holds, uint lanes)"), body)
        })
    }
}
