//! The parameters that C has no direct form for.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::queue;

#[kernel]
fn optional(scale: Option<&f32>, weights: Option<&[f32]>, mut count: Option<&mut u32>, out: &mut f32) {
    if let Some(count) = &mut count {
        barrier();
        **count += 1;
    }
    *out = scale.map_or(1.0, |scale| *scale) * weights.map_or(-1.0, |weights| weights.len() as f32);
}

#[test]
fn an_absent_buffer_is_none_and_an_empty_one_is_not() -> Result<()> {
    let queue = queue();
    let (values, mut count, mut out) = (queue.upload(&[2.0, 3.0])?, queue.zeros(1)?, queue.zeros(1)?);
    optional(&queue, 1, None, None, None, &mut out)?;
    assert_eq!(queue.download(&out)?, [-1.0]);
    optional(&queue, 1, Some(&*values.slice(1..)?), Some(&values), Some(&mut count), &mut out)?;
    assert_eq!((queue.download(&out)?, queue.download(&count)?), (vec![6.0], vec![1]));
    optional(&queue, 1, None, Some(&*values.slice(..0)?), None, &mut out)?;
    assert_eq!(queue.download(&out)?, [0.0]);
    Ok(())
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C, packed)]
struct Tight {
    small: u8,
    large: u32,
}

#[kernel]
fn arrays(
    row: u8,
    mut table: [[u16; 3]; 2],
    tight: [Tight; 2],
    pick: impl Fn(usize) -> u32,
    out: &mut [u32],
) {
    let i = global_id(0);
    table[1][i] += 100;
    out[i] = u32::from(table[row as usize][i]) + tight[row as usize].large + pick(i);
}

#[test]
fn arrays_are_passed_and_captured_by_value() -> Result<()> {
    let (queue, captured) = (queue(), [10u32, 20, 30]);
    let (tight, mut out) = ([1000, 2000].map(|large| Tight { small: 1, large }), queue.zeros(3)?);
    arrays(&queue, 3, 1, [[1, 2, 3], [4, 5, 6]], tight, device_fn!(|i: usize| captured[i]), &mut out)?;
    assert_eq!(queue.download(&out)?, [2114, 2125, 2136]);
    Ok(())
}
