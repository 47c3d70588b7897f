//! A kernel object keeps its arguments, and only changed ones are set again. No launch may see an earlier
//! one's.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{fails_with, memory_kinds, queue};

#[derive(ClStruct, Clone, Copy, Default)]
#[repr(C)]
struct Padded {
    small: u8,
    large: u32,
}

kernel_variant! {
    struct Echo;

    unsafe extern "OpenCL" {
        safe fn echo(
            number: f32,
            narrow: Uint4,
            wide: Uint8,
            padded: Padded,
            tile: Local<u32>,
            input: &[u32],
            out: &mut [u32],
        ) {
            r#"
            if (get_global_id(0) > 0 || out_len < 7 || tile_len == 0) return;
            out[0] = as_uint(number);
            out[1] = narrow.w;
            out[2] = wide.s7;
            tile[tile_len - 1] = padded.large;
            out[3] = ((volatile __local uint*)tile)[tile_len - 1];
            out[4] = tile_len;
            out[5] = input_len;
            out[6] = input_len > 0 ? input[0] : 0;
            "#
        }
    }
}

#[derive(Default)]
struct Arguments {
    number: f32,
    narrow: Uint4,
    wide: Uint8,
    padded: Padded,
    tile: usize,
    start: u32,
    len: u32,
}

const FIRST: u32 = 100;

impl Arguments {
    /// Element `i` of `input` is `FIRST + i`.
    #[track_caller]
    fn check(&self, queue: &Queue, input: &Buffer<u32>, out: &mut Buffer<u32>) -> Result<()> {
        let Self { number, narrow, wide, padded, tile, start, len } = *self;
        let view = input.slice(start as usize..(start + len) as usize)?;
        Echo::default().echo(queue, 1, number, narrow, wide, padded, Local::new(tile), &view, out)?;
        let element = if len > 0 { FIRST + start } else { 0 };
        let expected = [number.to_bits(), narrow[3], wide[7], padded.large, tile as u32, len, element];
        assert_eq!(queue.download(out)?, expected, "{:?}", input.kind());
        Ok(())
    }
}

// One test, so that no other thread's launch changes the kernel object between two of these.
#[test]
fn a_change_to_any_one_argument_reaches_the_kernel() -> Result<()> {
    let changes: [fn(&mut Arguments); 9] = [
        |_| {},
        |arguments| arguments.number = -0.0,
        |arguments| arguments.narrow[3] = 1,
        |arguments| arguments.wide[7] = 2,
        |arguments| arguments.padded.large = 3,
        |arguments| arguments.tile = 256,
        |arguments| arguments.start = 5,
        |arguments| arguments.len = 0,
        |arguments| arguments.len = 7,
    ];
    let queue = queue();
    let mut out = queue.zeros(7)?;
    for kind in memory_kinds() {
        let input = queue.upload_in(kind, &Vec::from_iter(FIRST..FIRST + 16))?;
        let mut arguments = Arguments { tile: 1, len: 4, ..Default::default() };
        for change in changes {
            change(&mut arguments);
            arguments.check(&queue, &input, &mut out)?;
        }

        let refused = Arguments { tile: 1 << 30, number: 1.0, ..arguments };
        fails_with(refused.check(&queue, &input, &mut out), &["local_mem_size"]);
        Arguments { tile: 2, ..refused }.check(&queue, &input, &mut out)?;
    }
    Ok(())
}
