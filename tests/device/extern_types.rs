//! Structs that the user's C defines.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{device, fails_with, queue};

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[cl(extern, name = "cell_t")]
#[repr(C)]
struct Cell {
    is_alive: u8,
    neighbours: [u8; 3],
    age: i32,
}

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[cl(extern, name = "struct row")]
#[repr(C)]
struct Row {
    cells: [Cell; 2],
}

const CELL: Cell = Cell { is_alive: 1, neighbours: [0, 1, 0], age: 7 };

kernel_variant! {
    struct Life;

    unsafe extern "OpenCL" {
        source!("typedef struct { bool is_alive, neighbours[3]; int age; } cell_t;");

        safe fn flip(cells: &mut [Cell]) {
            "if (cells_len > 0) { cells->is_alive = !cells->is_alive; cells->age += cells->neighbours[1]; }"
        }
    }
}

#[test]
fn a_u8_stands_for_a_bool_field() -> Result<()> {
    let queue = queue();
    let mut cells = queue.upload(&[CELL])?;
    Life::default().flip(&queue, 1, &mut cells)?;
    assert_eq!(queue.download(&cells)?, [Cell { is_alive: 0, age: 8, ..CELL }]);
    Ok(())
}

kernel_variant! {
    /// As a library would write it, knowing nothing of `T`.
    struct Spread<T: ClType>;

    unsafe extern "OpenCL" {
        source!("typedef size_t index_t; void put(__global T* to, T value) { *to = value; }");

        safe fn spread(value: T, out: &mut [T]) {
            "index_t i = get_global_id(0); if (i < out_len) put(out + i, value);"
        }
    }
}

fn spread<T: ClType>(value: T) -> Result<Vec<T>> {
    let queue = queue();
    let mut out = queue.zeros(2)?;
    Spread::<T>::default().spread(&queue, 2, value, &mut out)?;
    queue.download(&out)
}

#[test]
fn a_generic_kernel_takes_an_extern_struct_that_its_code_does_not_define() -> Result<()> {
    assert_eq!(spread(CELL)?, [CELL; 2]);
    let row = Row { cells: [CELL, Cell { age: -1, ..CELL }] };
    assert_eq!(spread(row)?, [row; 2]);
    Ok(())
}

#[test]
fn an_extern_struct_that_a_declaration_names_must_be_in_the_code() {
    let code = cl_source!("typedef struct { bool is_alive, neighbours[3]; int age; } misspelt_t;");
    fails_with(device().compile(&Source::new("misspelt").fragment(code).uses(Cell::layout())), &["cell_t"]);
}
