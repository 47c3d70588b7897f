//! Puts a mark before each access to an array of the watchlist.
//!
//! An access to an array that is watched in parts gets a mark for each number in it. A write's mark has a
//! *digest* of the value, since writes of equal bits do not race.
//!
//! ```text
//! points[i] = p      =>     watch 0 in 0(&points[i][0], bits(p[0]))
//!                           watch 0 in 0(&points[i][1], bits(p[1]))
//!                           points[i] = p
//! ```

use super::accesses::{self, Access, is_shared};
use super::watchlist::Watchlist;
use crate::ir::passes::origins::Origins;
use crate::ir::{
    BinaryOp, Builtin, Counter, Effect, Expr, Input, Label, Line, Mark, Memory, Op, Program, Scalar, Stmt,
    StmtKind, Type, Variable,
};
use std::collections::BTreeSet;

/// A longer array in an element is marked in a loop.
const MOST_UNROLLED: usize = 4;

/// Values that differ only after so many numbers count as equal.
const MOST_DIGESTED: usize = 32;

/// The kernel gets one more parameter, from the launch's argument of this index: the memory for the records.
pub fn mark(program: &mut Program, watchlist: &Watchlist, shadow_argument: usize) {
    let mut marker = Marker {
        watchlist,
        origins: Origins::of(program),
        zeroed: BTreeSet::new(),
        variable_count: program.variable_count,
        next_label: program.unused_label(),
        line: program.kernel.line,
        is_in_kernel: false,
    };
    program.functions.iter_mut().for_each(|function| marker.block(&mut function.body));
    marker.is_in_kernel = true;
    marker.block(&mut program.kernel.body);

    let shadow = Variable::private(
        &mut marker.variable_count,
        "shadow",
        Type::Scalar(Scalar::U64).pointer(Memory::Global),
        false,
    );
    let starts = watchlist.arrays.iter().map(|array| {
        let array = Expr::variable(&array.variable);
        if array.ty.is_array() { array.address() } else { array }
    });
    marker.line = program.kernel.line;
    let start = marker.stmt(Mark::Start, [Expr::variable(&shadow)].into_iter().chain(starts).collect());
    program.kernel.body.insert(0, start);
    program.kernel.body.push(marker.stmt(Mark::Report, Vec::new()));
    program.kernel.params.push(shadow);
    program.inputs.push(Input::Pointer { argument: shadow_argument, is_writable: true });
    program.variable_count = marker.variable_count;
}

struct Marker<'a> {
    watchlist: &'a Watchlist,
    origins: Origins,
    /// The local arrays whose zeroing has been passed.
    zeroed: BTreeSet<usize>,
    variable_count: usize,
    next_label: Label,
    line: Line,
    is_in_kernel: bool,
}

impl Marker<'_> {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut().for_each(|inner| self.block(inner));
            self.line = stmt.line;
            block.extend(accesses::reads(&stmt, &mut |read| self.marks(read)));
            if !self.is_zeroing(&stmt) {
                block.extend(self.value_worked_out_once(&mut stmt));
                block.extend(accesses::changes(&stmt).into_iter().flat_map(|change| self.marks(change)));
            }
            let is_end = self.is_in_kernel && matches!(stmt.kind, StmtKind::Return);
            block.extend(is_end.then(|| self.stmt(Mark::Report, Vec::new())));
            let after = matches!(stmt.kind, StmtKind::Barrier).then(|| self.stmt(Mark::Barrier, Vec::new()));
            block.extend([stmt].into_iter().chain(after));
        }
    }

    /// The indices in the watchlist of the arrays that a place may be in.
    fn arrays_of(&self, place: &Expr) -> Vec<usize> {
        let ids = self.origins.arrays_of_place(place);
        let arrays = &self.watchlist.arrays;
        (0..arrays.len()).filter(|index| ids.contains(&arrays[*index].variable.id)).collect()
    }

    /// The translator zeroes each local array before a barrier. That cannot race, and would use up the few
    /// accesses that an item records in a release build.
    fn is_zeroing(&mut self, stmt: &Stmt) -> bool {
        let StmtKind::Assign { place, value } = &stmt.kind else { return false };
        let &[array] = &self.arrays_of(place)[..] else { return false };
        self.is_in_kernel
            && self.watchlist.arrays[array].is_local()
            && self.zeroed.insert(array)
            && (matches!(value.op, Op::Zero) || value.as_number().is_some_and(|number| number.bits == 0))
    }

    /// Moves what a statement stores into a variable, so that its mark digests those very bits.
    fn value_worked_out_once(&mut self, stmt: &mut Stmt) -> Option<Stmt> {
        let value = match &mut stmt.kind {
            StmtKind::Assign { place, value } if is_shared(place) && !self.arrays_of(place).is_empty() => {
                value
            }
            StmtKind::Effect { effect: Effect::StoreVector, args, .. } => &mut args[0],
            _ => return None,
        };
        if value.is_constant() || value.root().is_some_and(|root| root.memory == Memory::Private) {
            return None;
        }
        let place =
            Expr::variable(&Variable::private(&mut self.variable_count, "written", value.ty.clone(), false));
        let value = std::mem::replace(value, place.clone());
        Some(Stmt { kind: StmtKind::Assign { place, value }, line: self.line })
    }

    fn marks(&mut self, Access { kind, place, value }: Access) -> Vec<Stmt> {
        let Some(site) = self.watchlist.site(self.line, kind) else { return Vec::new() };
        let mut marks = Vec::new();
        for array in self.arrays_of(&place) {
            let (watched, mark) = (&self.watchlist.arrays[array], Mark::Access { site, array });
            if !watched.kinds.contains(&kind) {
                continue;
            }
            match watched.is_whole {
                true => marks.push(self.of_cell(mark, &place, value.as_ref())),
                false => marks.extend(self.of_parts(mark, &place, value.as_ref())),
            }
        }
        marks
    }

    fn of_cell(&self, mark: Mark, place: &Expr, value: Option<&Expr>) -> Stmt {
        self.stmt(mark, [place.clone().address()].into_iter().chain(value.map(digest)).collect())
    }

    fn of_parts(&mut self, mark: Mark, place: &Expr, value: Option<&Expr>) -> Vec<Stmt> {
        if let Type::Array(_, len) = place.ty
            && len > MOST_UNROLLED
        {
            return vec![self.in_loop(mark, place, value, len)];
        }
        let Some(places) = parts(place) else { return vec![self.of_cell(mark, place, value)] };
        let values = value.and_then(parts).unwrap_or_default();
        let each = places.iter().enumerate();
        each.flat_map(|(index, place)| self.of_parts(mark, place, values.get(index))).collect()
    }

    fn in_loop(&mut self, mark: Mark, array: &Expr, value: Option<&Expr>, len: usize) -> Stmt {
        let (variable, label) =
            (Variable::private(&mut self.variable_count, "part", Type::USIZE, false), self.next_label);
        self.next_label += 1;
        let element = |array: &Expr| array.clone().index(Expr::variable(&variable));
        let body = self.of_parts(mark, &element(array), value.map(element).as_ref());
        let [start, end, step] = [0, len, 1].map(Expr::size);
        let counter = Some(Counter { variable, start, end, step, has_room: false });
        Stmt { kind: StmtKind::Loop { label, counter, unrolls: false, body }, line: self.line }
    }

    fn stmt(&self, mark: Mark, args: Vec<Expr>) -> Stmt {
        Stmt { kind: StmtKind::Effect { effect: Effect::Watch(mark), args, result: None }, line: self.line }
    }
}

/// The fields or lanes of a value, or the first elements of an array. `None` if it is not made of parts.
fn parts(whole: &Expr) -> Option<Vec<Expr>> {
    match &whole.ty {
        Type::Vector(_, len) | Type::Array(_, len) => {
            Some((0..MOST_DIGESTED.min(*len)).map(|index| whole.clone().index(Expr::size(index))).collect())
        }
        Type::Struct(layout) if !whole.ty.is_union() => {
            let fields = layout.as_structure()?.fields.iter().enumerate();
            let in_c = fields.filter(|(_, field)| field.is_checked);
            Some(in_c.map(|(index, _)| whole.clone().field(index)).collect())
        }
        _ => None,
    }
}

/// A `u32` that is the same for values with the same bits. Padding has no part in it, and nor has a union.
fn digest(value: &Expr) -> Expr {
    let (mut pending, mut words) = (vec![value.clone()], Vec::new());
    while let Some(part) = pending.pop().filter(|_| words.len() < MOST_DIGESTED) {
        pending.extend(parts(&part).into_iter().flatten().rev());
        let Some(scalar) = part.ty.as_scalar() else { continue };
        let unsigned = Type::Scalar(scalar.unsigned());
        let bits =
            if scalar.is_float() { Expr::builtin(Builtin::Reinterpret, vec![part], unsigned) } else { part };
        if scalar.bits() == 64 {
            let high = bits.clone().binary(BinaryOp::ShiftRight, Expr::whole(Scalar::U32, 32));
            words.push(high.cast(Scalar::U32));
        }
        words.push(bits.cast(Scalar::U32));
    }
    let mix = |so_far: Expr, word| so_far.times(Expr::whole(Scalar::U32, 0x0100_0193)).plus(word);
    words.into_iter().fold(Expr::zero(&Type::U32), mix)
}
