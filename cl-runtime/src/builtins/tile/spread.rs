//! Which item of a group holds which elements of a tile.
//!
//! Each 32 items have blocks of 16 whole rows, in turn. In a block, item `4 g + t` has the rows `g` and `g +
//! 8`, and of each 8 columns it has `2 t` and `2 t + 1`:
//!
//! ```text
//! column     0 1 2 3 4 5 6 7 8 9 ..
//! row 0      0 0 1 1 2 2 3 3 0 0
//! row 1      4 4 5 5 6 6 7 7 4 4
//! ```
//!
//! So a row lies in four neighbours. If a tile has one column, each of the four has a copy. A group of one
//! item holds everything. An item keeps its elements row by row.
//!
//! A group with more items than the rows need is several *teams*, each with a copy of the tile.

use cl_macros::device;

use crate::builtins::scratch::{group_capacity, item_in_group, items_in_group, scratch};
use crate::builtins::sub_groups::{has_sub_groups, sub_group_capacity};
use crate::builtins::{PrivateArray, barrier, private_array, sub_group_lane, sub_group_shuffle};

/// The sides of a tile.
#[device(builtin)]
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub rows: usize,
    pub columns: usize,
}

#[device(builtin)]
pub(super) fn is_alone() -> bool {
    group_capacity() == 1
}

/// The item's number in its team, if a team has so many.
#[device(builtin)]
pub(super) fn item_among(team: usize) -> usize {
    if team == group_capacity() { item_in_group() } else { item_in_group() % team }
}

#[device(builtin)]
impl Spread {
    #[track_caller]
    pub fn check(self) {
        let (rows, columns, items) = (self.rows, self.columns, group_capacity());
        assert!(rows > 0 && columns > 0, "a tile of {rows} by {columns} is empty");
        assert!(items_in_group() == items, "a kernel with tiles needs `#[work_group(..)]`");
        let fills_teams =
            rows % 16 == 0 && (rows % (items / 2).max(1) == 0 || items % (2 * rows.max(1)) == 0);
        assert!(
            items == 1 || (items % 32 == 0 && fills_teams && (columns % 16 == 0 || columns == 1)),
            "a tile of {rows} by {columns} does not suit a group of {items}: the group must be 1, or else a \
             multiple of 32. The rows must then be a multiple of 16 that half the group divides or is a \
             multiple of, and the columns 1 or a multiple of 16"
        );
    }

    /// The items that hold one copy of the tile.
    pub fn team(self) -> usize {
        group_capacity().min(2 * self.rows.max(1))
    }

    pub fn teams(self) -> usize {
        group_capacity() / self.team()
    }

    pub fn own_team(self) -> usize {
        if self.teams() == 1 { 0 } else { item_in_group() / self.team() }
    }

    pub fn held_rows(self) -> usize {
        if is_alone() { self.rows } else { 4 * self.rows / self.team() }
    }

    pub fn held_columns(self) -> usize {
        if is_alone() || self.columns == 1 { self.columns } else { self.columns / 4 }
    }

    pub fn held(self) -> usize {
        self.held_rows() * self.held_columns()
    }

    /// The tile's row for the item's `i`th.
    pub fn row(self, i: usize) -> usize {
        let item = item_among(self.team());
        if is_alone() { i } else { item / 32 * 16 + item % 32 / 4 + (i / 2 * (self.team() / 2) + i % 2 * 8) }
    }

    /// The tile's column for the item's `j`th.
    pub fn column(self, j: usize) -> usize {
        if is_alone() || self.columns == 1 { j } else { item_in_group() % 4 * 2 + (j / 2 * 8 + j % 2) }
    }

    /// Whether the item's elements are no copies of another's.
    pub fn has_originals(self) -> bool {
        self.own_team() == 0 && (self.columns > 1 || item_in_group() % 4 == 0)
    }

    /// The item's elements. `make` gets the place of each among the item's rows and columns.
    pub fn gather<T: Copy>(self, make: impl Fn(usize, usize) -> T) -> PrivateArray<T> {
        let across = self.held_columns();
        let mut values = private_array(make(0, 0), self.held());
        #[unroll]
        for place in 1..self.held() {
            values[place] = make(place / across, place % across);
        }
        values
    }

    /// Visits the item's elements, each after its row and column in the tile.
    pub fn for_each<T: Copy>(self, values: &[T], mut visit: impl FnMut(usize, usize, T)) {
        #[unroll]
        for i in 0..self.held_rows() {
            #[unroll]
            for j in 0..self.held_columns() {
                visit(self.row(i), self.column(j), values[i * self.held_columns() + j]);
            }
        }
    }

    /// For each of the item's rows, all of that row's elements combined. All four of its items get the same
    /// bits.
    pub fn reduce_rows<T: Copy>(self, values: &[T], op: &impl Fn(T, T) -> T) -> PrivateArray<T> {
        let (column, across) = (Spread { rows: self.rows, columns: 1 }, self.held_columns());
        let parts = column.gather(|i, _| {
            let mut part = values[i * across];
            #[unroll]
            for j in 1..across {
                part = op(part, values[i * across + j]);
            }
            part
        });
        if is_alone() || self.columns == 1 {
            parts
        } else if has_sub_groups() && 4 * sub_group_capacity() <= group_capacity() {
            let first = sub_group_lane() / 4 * 4;
            column.gather(|i, _| {
                let part = |lane: usize| sub_group_shuffle(parts[i], first + lane);
                op(op(part(0), part(1)), op(part(2), part(3)))
            })
        } else {
            let (shared, item) = (scratch(parts[0], 4 * self.rows), item_in_group());
            if self.own_team() == 0 {
                // SAFETY: each row is below `rows`, and has four places.
                column.for_each(&parts, |row, _, part| unsafe { shared.write(4 * row + item % 4, part) });
            }
            barrier();
            column.gather(|i, _| {
                // SAFETY: as above.
                let part = |lane: usize| unsafe { shared.read(4 * self.row(i) + lane) };
                op(op(part(0), part(1)), op(part(2), part(3)))
            })
        }
    }
}
