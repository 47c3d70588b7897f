//! The steps of a tile's product, as NVIDIA's inline PTX. Another vendor's units would be a file beside
//! `warps`.
//!
//! A product is one helper, made for its sizes:
//!
//! | File | Instruction | For |
//! | --- | --- | --- |
//! | `warps` | `mma.sync`, which 32 items issue | every product |
//! | `warp_groups` | `wgmma`, which 128 items issue | an asynchronous one, if the back end has turned it on |
//!
//! Both take the layouts that `builtins::tile` describes, so either can stand for the other:
//!
//! - An item's sums are rows of `columns / 4`. In each block of 16 rows of its warp, lane `4 g + t` has the
//!   rows `g` and `g + 8`, and of each 8 columns it has `2 t` and `2 t + 1`.
//! - A slab is swizzled in chunks of 16 bytes, as `clrs_chunk` says.

mod helpers;
pub mod warp_groups;
mod warps;

use std::sync::Arc;

use self::helpers::{CHUNK, function, multiplying, name_of};
use super::code::Code;
use super::unit::Unit;
use super::writer::Writer;
use crate::ir::{Effect, Expr, MatrixStep, Memory, Stmt, StmtKind, TileProduct, Type, Variable};

impl Writer<'_, '_> {
    /// Declares an array in local memory. Slabs for matrix units start where the swizzle does, which
    /// asynchronous products need. Copies to them would also fetch each piece of memory twice otherwise.
    pub fn declare_local(&mut self, array: &Arc<Variable>) {
        if array.job == Variable::SLABS && self.unit.device.matrix_units().is_some() {
            let declared = self.declare(array);
            self.put(format!("{declared} __attribute__((aligned(1024)));"));
        } else {
            self.put_declaration(array, false);
        }
    }

    pub fn matrix_step(&mut self, step: MatrixStep, args: &[Expr]) {
        match step {
            MatrixStep::CopyAhead => self.copy_ahead(&args[0], &args[1]),
            MatrixStep::EndCopies => self.put(r#"asm volatile("cp.async.commit_group;" ::: "memory");"#),
            MatrixStep::AwaitCopies(newest) => {
                self.put(format!(r#"asm volatile("cp.async.wait_group {newest};" ::: "memory");"#));
                if self.unit.device.matrix_units().is_some_and(|units| units.asynchronous) {
                    self.put(warp_groups::statement(warp_groups::PUBLISH_SLABS));
                }
            }
            MatrixStep::Multiply(product) => {
                let mut codes: Vec<Code> = args.iter().map(|arg| self.expr(arg)).collect();
                codes[2] = codes[2].clone().cast("__local uint4*");
                if product.holds_a {
                    codes[3] = codes[3].clone().cast("const ushort*");
                }
                let function = self.unit.multiplying(product);
                self.put_call(Code::call(&function, codes), None);
            }
            MatrixStep::AwaitOlderProducts => self.put(warp_groups::statement(&warp_groups::wait(1))),
            MatrixStep::AwaitProducts(sums) => {
                let function = self
                    .unit
                    .helper(&format!("await_{sums}_sums"), |_, name| warp_groups::awaiting(name, sums));
                let sums = self.expr(&args[0]);
                self.put_call(Code::call(&function, [sums]), None);
            }
        }
    }

    pub fn has_matrix_steps(&self) -> bool {
        let is_step = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Effect { effect: Effect::Matrix(_), .. });
        self.function.body.iter().any(|stmt| stmt.any(&is_step))
    }

    /// For a kernel that ends in the middle of a product. Nothing promises that copies and products which are
    /// under way end before another group gets their local memory.
    pub fn await_matrix_steps(&mut self) {
        self.put(r#"asm volatile("cp.async.wait_all;" ::: "memory");"#);
        self.put(warp_groups::statement(&warp_groups::wait(0)));
    }

    fn copy_ahead(&mut self, chunk: &Expr, to: &Expr) {
        if !chunk.is_load() || !matches!(chunk.args[0].ty, Type::Pointer(Memory::Global, _)) {
            return self.assign(&to.clone().pointee(), chunk);
        }
        let function = self.unit.helper("copy_ahead", |_, name| {
            let body = [
                r#"asm volatile("cp.async.cg.shared.global [%0], [%1], 16;""#.to_owned(),
                r#"    :: "r"((uint)(size_t)to), "l"(from) : "memory");"#.to_owned(),
            ];
            function(&format!("void {name}(__local uint4* to, __global const uint4* from)"), &body)
        });
        let codes = [self.expr(to), self.expr(&chunk.clone().address())];
        self.put_call(Code::call(&function, codes), None);
    }
}

impl Unit<'_> {
    fn multiplying(&mut self, product: TileProduct) -> String {
        let TileProduct { precision, rows, columns, depth, items, .. } = product;
        let traits =
            [(product.transposes_b, "_nt"), (product.holds_a, "_held"), (product.is_asynchronous, "_async")];
        let suffix: String = traits.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
        self.helper("chunk", |_, _| CHUNK.to_owned());
        self.helper(
            &format!("multiply_{}_{rows}x{columns}x{depth}_by_{items}{suffix}", name_of(precision)),
            |_, name| {
                let mut body = warps::multiply(product);
                if product.is_asynchronous {
                    body = warp_groups::in_place_of(body, product);
                }
                multiplying(name, product, body)
            },
        )
    }
}
