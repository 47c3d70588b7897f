//! The loop that fetches slabs of two matrices and multiplies them.
//!
//! Local memory has room for several *stages*, each a slab of A and one of B. While one is multiplied, the
//! copies to the others are on their way:
//!
//! ```text
//! fetch stages 0 and 1
//! for each step { await its copies;  barrier;  multiply;  fetch the stage of step + 2 }
//! ```
//!
//! If the group is several teams, each has stages of its own, and they take the slabs in turn.
//!
//! Invariant: a stage is written only after a barrier that follows every item's last read of it.

use cl_macros::device;

use super::factor::Factor;
use super::hardware::{
    await_copies, await_older_products, await_products, end_copies, has_matrix_units, local_memory_size,
    multiplies_asynchronously, multiplies_doubles, multiply_slabs, slabs,
};
use super::slab::Slab;
use super::spread::{Spread, is_alone, item_among};
use crate::builtins::scratch::{group_capacity, item_in_group};
use crate::builtins::{NdSlice, PrivateArray, RealMath, barrier, private_array};
use crate::types::Real;

/// What the slabs leave of the local memory, for their alignment and the kernel's votes on faults.
const SPARE_BYTES: usize = 2 << 10;

/// How a [`Tile`](crate::Tile) adds a product. Each field must follow from constants and options alone.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// const DEEP: ProductOptions = ProductOptions { depth: 64, stages: 4, ..ProductOptions::DEFAULT };
/// ```
#[device(builtin)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProductOptions {
    /// Whether `b` is given as its transpose, with a row for each of the tile's columns. That is much faster
    /// than passing `b.transposed()`, whose rows do not have their elements side by side.
    pub transposes_b: bool,
    /// Whether matrix units may round `f32` factors to 10 bits of fraction, which is TF32.
    pub allows_tf32: bool,
    /// The most columns of `a` that pass through local memory at a time. It is rounded to a power of two, and
    /// lowered if the device has too little of that memory.
    pub depth: usize,
    /// For how many such steps local memory has room, on a device that can copy while it multiplies.
    pub stages: usize,
}

impl ProductOptions {
    /// No transpose, full precision, and two stages that are 32 deep.
    pub const DEFAULT: Self = Self { transposes_b: false, allows_tf32: false, depth: 32, stages: 2 };
}

impl Default for ProductOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One step of a product. The translator reads these fields by their names.
#[device(builtin)]
#[derive(Clone, Copy)]
pub(super) struct Plan {
    rows: usize,
    columns: usize,
    depth: usize,
    /// Those of a team.
    items: usize,
    transposes_b: bool,
    uses_units: bool,
    is_asynchronous: bool,
    /// The bytes of an element.
    size: usize,
}

#[device(builtin)]
impl Plan {
    fn new(sums: Spread, depth: usize, size: usize, options: ProductOptions) -> Self {
        let (Spread { rows, columns }, items) = (sums, sums.team());
        let uses_units = has_matrix_units()
            && (size == 2 || (size == 4 && options.allows_tf32) || (size == 8 && multiplies_doubles()));
        let fills_panels = depth % 64 == 0 && columns % 64 == 0 && columns <= 256;
        let is_asynchronous =
            multiplies_asynchronously() && size == 2 && items % 128 == 0 && sums.teams() == 1 && fills_panels;
        Self {
            rows,
            columns,
            depth,
            items,
            transposes_b: options.transposes_b,
            uses_units,
            is_asynchronous,
            size,
        }
    }

    fn slab_of_a(self, start: usize) -> Slab {
        Slab { items: self.items, ..Slab::new(start, [self.rows, self.depth], self.size) }
    }

    fn slab_of_b(self, start: usize) -> Slab {
        let sides = if self.transposes_b { [self.columns, self.depth] } else { [self.depth, self.columns] };
        Slab { items: self.items, ..Slab::new(start, sides, self.size) }
    }

    fn stage_chunks(self) -> usize {
        (self.rows + self.columns) * self.depth * self.size / 16
    }
}

/// The largest power of two up to `most`, but from `least` to 256.
#[device(builtin)]
fn power_of_two(most: usize, least: usize) -> usize {
    let doubled = |power: usize| if 2 * power <= most.min(256) { 2 * power } else { power };
    doubled(doubled(doubled(doubled(doubled(least)))))
}

/// The item's sums, with the product of two arrays added.
#[device(builtin)]
#[track_caller]
pub(super) fn of_arrays<T: Factor>(
    spread: Spread,
    before: &[T::Sum],
    a: NdSlice<'_, T, 2>,
    b: NdSlice<'_, T, 2>,
    options: ProductOptions,
) -> PrivateArray<T::Sum> {
    let (length, given) = (a.shape()[1], if options.transposes_b { b.shape()[1] } else { b.shape()[0] });
    assert!(length == given, "in this product `a` has {length} columns, but `b` has {given} rows");
    let (teams, team) = (spread.teams(), spread.own_team());
    let mut sums = spread
        .gather(|i, j| if team == 0 { before[i * spread.held_columns() + j] } else { T::default().to_sum() });
    if is_alone() {
        add_alone(
            spread,
            &mut sums,
            length,
            |row, k| a.get([row, k]).copied().unwrap_or(T::default()),
            b,
            options,
        );
        return sums;
    }
    let (size, stages) = (size_of::<T>(), if has_matrix_units() { options.stages.max(1).min(16) } else { 1 });
    let fitting =
        (local_memory_size() - SPARE_BYTES) / (teams * stages * (spread.rows + spread.columns) * size);
    let depth = power_of_two(options.depth.min(fitting), if size == 2 { 16 } else { 8 });
    let plan = Plan::new(spread, depth, size, options);
    let room = slabs::<T>(teams * stages * plan.stage_chunks());
    let (steps, start_of) =
        (length.div_ceil(teams * depth), |stage: usize| (stage * teams + team) * plan.stage_chunks());
    // The units may go on with one step while the items start the next, and then they keep its stage.
    let overlaps = plan.is_asynchronous && stages > 2;
    let ahead = stages - 1 - overlaps as usize;
    let whole_slabs =
        [plan.slab_of_a(0).fitting(a)[1], plan.slab_of_b(0).fitting(b)[options.transposes_b as usize]];
    // Starts the copies of one step as a batch. Past the last step it is empty, which keeps the count right.
    let fetch = |room: &mut [T], step: usize, stage: usize| {
        let (number, slab_of_a) = (step * teams + team, plan.slab_of_a(start_of(stage)));
        let corner = if plan.transposes_b { [0, number * depth] } else { [number * depth, 0] };
        if step < steps {
            // SAFETY: it is called only for stages that the room has, and the depth is whole chunks.
            unsafe {
                slab_of_a.fetch(room, a, [0, number * depth], number < whole_slabs[0]);
                plan.slab_of_b(slab_of_a.end()).fetch(room, b, corner, number < whole_slabs[1]);
            }
        }
        end_copies();
    };
    for step in 0..ahead {
        fetch(room, step, step);
    }
    let (mut stage, mut free_stage) = (0u32, ahead as u32);
    let after = |stage: u32| if stage + 1 < stages as u32 { stage + 1 } else { 0 };
    for step in 0..steps {
        if stages == 1 {
            fetch(room, step, 0);
        }
        await_copies(ahead.max(1) - 1);
        barrier();
        // The units should start first, unless the next step needs these very copies.
        if stages == 2 {
            fetch(room, step + ahead, free_stage as usize);
        }
        // SAFETY: the room has that stage, and the plan is that of the sums.
        unsafe { multiply(plan, &mut sums, room, plan.slab_of_a(start_of(stage as usize))) };
        if stages > 2 {
            fetch(room, step + ahead, free_stage as usize);
        }
        if overlaps {
            await_older_products();
        } else {
            // SAFETY: the plan is that of the sums.
            unsafe { finish(plan, &mut sums) };
        }
        if stages == 1 {
            barrier();
        }
        (stage, free_stage) = (after(stage), after(free_stage));
    }
    // SAFETY: the plan is that of the sums.
    unsafe { finish(plan, &mut sums) };
    if teams == 1 { sums } else { total_of_teams(spread, &sums) }
}

/// Gives each team the sums of all, added up in the same order.
#[device(builtin)]
fn total_of_teams<S: Real>(spread: Spread, sums: &[S]) -> PrivateArray<S> {
    let (items, team) = (group_capacity(), spread.team());
    let room = slabs::<S>(spread.held() * items * size_of::<S>() / 16);
    #[unroll]
    for place in 0..spread.held() {
        // SAFETY: the room has a line for each place, with a sum for each item.
        unsafe { *room.get_unchecked_mut(place * items + item_in_group()) = sums[place] };
    }
    barrier();
    spread.gather(|i, j| {
        let first = (i * spread.held_columns() + j) * items + item_among(team);
        // SAFETY: as above.
        let part = |number: usize| unsafe { *room.get_unchecked(first + number * team) };
        let mut total = part(0);
        #[unroll]
        for number in 1..spread.teams() {
            total += part(number);
        }
        total
    })
}

/// The item's sums, with the product of a tile and an array added. `held` is its part of a tile of `depth`
/// columns.
#[device(builtin)]
pub(super) fn of_tile<T: Factor>(
    spread: Spread,
    before: &[T::Sum],
    held: &[T],
    depth: usize,
    b: NdSlice<'_, T, 2>,
    options: ProductOptions,
) -> PrivateArray<T::Sum> {
    let of_a = Spread { rows: spread.rows, columns: depth };
    let mut sums = spread.gather(|i, j| before[i * spread.held_columns() + j]);
    if is_alone() {
        add_alone(spread, &mut sums, depth, |row, k| held[row * depth + k], b, options);
        return sums;
    }
    let plan = Plan::new(spread, depth, size_of::<T>(), options);
    // Matrix units take halves from registers, in just the layout that a tile has.
    let needs_slab = !plan.uses_units || plan.size > 2;
    let slab_of_a = plan.slab_of_a(0);
    let slab_of_b = plan.slab_of_b(if needs_slab { slab_of_a.end() } else { 0 });
    let room = slabs::<T>(slab_of_b.end());
    // SAFETY: the room has these slabs, and the plan is that of the sums and of the tile.
    unsafe {
        Slab { items: group_capacity(), ..slab_of_b }.fetch(room, b, [0, 0], slab_of_b.fitting(b)[0] > 0);
        end_copies();
        if needs_slab {
            slab_of_a.put(room, of_a, held);
        }
        await_copies(0);
        barrier();
        if needs_slab {
            multiply(plan, &mut sums, room, slab_of_a);
        } else {
            let own = of_a.gather(|i, j| held[i * of_a.held_columns() + j]);
            multiply_slabs::<T, T::Sum, &PrivateArray<T>, Plan>(&mut sums, room, &own, 0, plan);
        }
        finish(plan, &mut sums);
    }
    sums
}

/// The whole product, for a group of one item.
#[device(builtin)]
fn add_alone<T: Factor>(
    spread: Spread,
    sums: &mut [T::Sum],
    length: usize,
    in_a: impl Fn(usize, usize) -> T,
    b: NdSlice<'_, T, 2>,
    options: ProductOptions,
) {
    for k in 0..length {
        for row in 0..spread.rows {
            let factor = in_a(row, k).to_sum();
            for column in 0..spread.columns {
                let in_b = if options.transposes_b { b.get([column, k]) } else { b.get([k, column]) };
                let place = row * spread.columns + column;
                sums[place] = factor.mul_add(in_b.copied().unwrap_or(T::default()).to_sum(), sums[place]);
            }
        }
    }
}

/// Adds the product of a slab of A and the slab of B that follows it.
///
/// # Safety
///
/// The room must have both, and the plan must be that of the sums. They may not be used before [`finish`].
#[device(builtin)]
unsafe fn multiply<T: Factor>(plan: Plan, sums: &mut [T::Sum], room: &[T], slab_of_a: Slab) {
    let slab_of_b = plan.slab_of_b(slab_of_a.end());
    if plan.uses_units {
        // SAFETY: the caller's promise.
        return unsafe {
            multiply_slabs::<T, T::Sum, usize, Plan>(sums, room, slab_of_a.start, slab_of_b.start, plan)
        };
    }
    let spread = Spread { rows: plan.rows, columns: plan.columns };
    let across = spread.held_columns();
    // SAFETY: it is called only for elements of the two slabs.
    let read =
        |slab: Slab, row: usize, column: usize| unsafe { *room.get_unchecked(slab.element(row, column)) };
    for k in 0..plan.depth {
        let mut in_b = private_array(T::default().to_sum(), across);
        #[unroll]
        for j in 0..across {
            let column = spread.column(j);
            in_b[j] = if plan.transposes_b { read(slab_of_b, column, k) } else { read(slab_of_b, k, column) }
                .to_sum();
        }
        #[unroll]
        for i in 0..spread.held_rows() {
            let factor = read(slab_of_a, spread.row(i), k).to_sum();
            #[unroll]
            for j in 0..across {
                sums[i * across + j] = factor.mul_add(in_b[j], sums[i * across + j]);
            }
        }
    }
}

/// Waits for the sums, if the units may still be at work on them.
///
/// # Safety
///
/// The plan must be that of the sums.
#[device(builtin)]
unsafe fn finish<S>(plan: Plan, sums: &mut [S]) {
    if plan.is_asynchronous {
        // SAFETY: only halves are multiplied so, and their sums are `f32`s.
        unsafe { await_products(sums, plan.rows * plan.columns / plan.items) };
    }
}
