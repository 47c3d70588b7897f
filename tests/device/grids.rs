//! Grids that do not start at zero.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::kernels::Basics;
use crate::support::{fails_with, queue};

kernel_variant! {
    struct Ids;

    unsafe extern "OpenCL" {
        #[work_group(2)]
        safe fn record(ids: &mut [[u64; 2]]) {
            r#"
            size_t i = get_group_id(0) * 2 + get_local_id(0);
            for (int axis = 0; axis < 2 && i < ids_len; axis++) ids[i][axis] = get_global_id(axis);
            "#
        }
    }
}

fn ids(grid: Grid) -> Result<Vec<[u64; 2]>> {
    let queue = queue();
    let mut ids = queue.zeros(4)?;
    Ids::default().record(&queue, grid, &mut ids)?;
    queue.download(&ids)
}

#[test]
fn an_offset_moves_the_global_ids() -> Result<()> {
    let queue = queue();
    let mut values = queue.zeros(6)?;
    Basics::default().add(&queue, 1, 1, &mut values)?;
    Basics::default().add(&queue, Grid::new(3).offset(2), 10, &mut values)?;
    Basics::default().add(&queue, 3, 100, &mut values)?;
    assert_eq!(queue.download(&values)?, [101, 100, 110, 10, 10, 0]);

    assert_eq!(ids(Grid::new([3, 1]).offset([5, 7]))?, [5, 6, 7, 8].map(|x| [x, 7]));
    assert_eq!(ids(Grid::new([4, 1]).offset(5))?[0], [5, 0]);
    fails_with(ids(Grid::new(4).offset([1, 1])), &["offset [1, 1, 0]", "more dimensions"]);
    Ok(())
}

#[test]
fn a_huge_offset_is_exact_or_refused() {
    for start in [(1 << 31) - 4, (1 << 31) - 2, (1 << 32) - 4, (1 << 32) - 2, 1 << 40] {
        match ids(Grid::new(4).offset(start)) {
            Ok(ids) => assert_eq!(ids, [0, 1, 2, 3].map(|item| [(start + item) as u64, 0])),
            Err(error) => assert!(matches!(error, Error::Limit { .. }) && start + 4 > 1 << 31, "{error}"),
        }
    }
    fails_with(ids(Grid::new(4).offset(usize::MAX - 1)), &["the offset plus the grid"]);
}
