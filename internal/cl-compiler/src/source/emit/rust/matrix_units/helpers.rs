//! The pieces of C that both forms of a product are written from.

use crate::ir::{Precision, TileProduct};

/// A helper must be inlined for its arrays to stay in registers.
const INLINE: &str = "static inline __attribute__((always_inline))";

/// Where a chunk lies. It must agree with `Slab::chunk` in `builtins::tile`.
///
/// The chunk is `down` rows and `across` chunks from the item's first, which is `chunk` in `row`. Those two
/// are constants. `down` must be a multiple of 8, after which the swizzle repeats, and `across` must not
/// carry `chunk` into another panel. So a few registers serve all the item's chunks, if the optimiser
/// cannot mix the constants into them.
pub(super) const CHUNK: &str = r#"static inline __local uint4* clrs_chunk(
    __local uint4* slab, uint rows, uint chunks, uint row, uint chunk, uint down, uint across)
{
    uint width = chunks % 8 == 0 ? 8 : chunks & -chunks;
    uint own = row * width + ((chunk + across % width) ^ (row * width / 8 % width));
    asm("" : "+r"(own));
    return slab + own + (across / width * rows + down) * width;
}"#;

/// As PTX spells it.
pub(super) fn name_of(precision: Precision) -> &'static str {
    match precision {
        Precision::F16 => "f16",
        Precision::Bf16 => "bf16",
        Precision::Tf32 => "tf32",
        Precision::F64 => "f64",
    }
}

/// The helper around the lines of a product, with the names that they use.
pub(super) fn multiplying(name: &str, product: TileProduct, body: Vec<String>) -> String {
    let TileProduct { rows, columns, depth, items, .. } = product;
    let sum = if product.precision == Precision::F64 { "double" } else { "float" };
    let a = if product.holds_a { "const ushort* held" } else { "uint a" };
    let start = [
        format!("const uint rows = {rows}, columns = {columns}, depth = {depth}, warps = {};", items / 32),
        "const uint lane = item % 32, warp = item / 32 % warps, first = (uint)(size_t)slabs;".to_owned(),
    ];
    let head = format!("void {name}({sum}* sums, uint item, __local uint4* slabs, {a}, uint b)");
    // Not every product needs all of those names.
    function(
        &head,
        &[&start[..], &["(void)rows, (void)warps, (void)lane, (void)warp, (void)first;".to_owned()], &body]
            .concat(),
    )
}

/// How many blocks of 16 rows each warp has.
pub(super) fn blocks(product: TileProduct) -> usize {
    2 * product.rows / product.items
}

/// Fills `registers` with the item's part of block `m` and step `k` of an A that it holds.
pub(super) fn pack_held(registers: &str) -> Vec<String> {
    unrolled(
        "i",
        4,
        vec![
            "const ushort* pair = held + (2 * m + i % 2) * (depth / 4) + 4 * k + i / 2 * 2;".to_owned(),
            format!("{registers}[i] = as_uint((ushort2)(pair[0], pair[1]));"),
        ],
    )
}

pub(super) fn unrolled(counter: &str, turns: usize, body: Vec<String>) -> Vec<String> {
    let head = format!("for (uint {counter} = 0; {counter} < {turns}; {counter}++) {{");
    let inside = body.into_iter().map(|line| format!("    {line}"));
    ["#pragma unroll".to_owned(), head].into_iter().chain(inside).chain(["}".to_owned()]).collect()
}

pub(super) fn function(head: &str, lines: &[String]) -> String {
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    format!("{INLINE} {head}\n{{\n{body}}}")
}
