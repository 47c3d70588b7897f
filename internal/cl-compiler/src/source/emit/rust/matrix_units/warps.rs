//! A product by `mma.sync`, in which each warp multiplies its own rows of A by the whole of B.
//!
//! In the C, `m` counts the warp's blocks of 16 rows, `n` counts columns and `k` the depth, each in the steps
//! of one instruction. `x` is a fragment of A, and `y` one of B.

use super::helpers::{blocks, name_of, pack_held, unrolled};
use crate::ir::{Precision, TileProduct};

pub(super) fn multiply(product: TileProduct) -> Vec<String> {
    match product.precision {
        Precision::F16 | Precision::Bf16 => of_halves(product),
        Precision::Tf32 => of_whole_words(product, "float", 4),
        Precision::F64 => of_whole_words(product, "double", 2),
    }
}

fn of_halves(product: TileProduct) -> Vec<String> {
    let of_a = match product.holds_a {
        true => pack_held("x[m]"),
        false => {
            let place = "16 * warp + lane % 16, lane / 16, 16 * m * warps, 2 * k";
            load_matrices("x[m]", "", &format!("clrs_chunk(slabs + a, rows, depth / 8, {place})"))
        }
    };
    let of_b = match product.transposes_b {
        true => {
            let row = "lane % 8 + lane / 16 * 8";
            load_matrices(
                "y",
                "",
                &format!("clrs_chunk(slabs + b, columns, depth / 8, {row}, lane / 8 % 2, 16 * n, 2 * k)"),
            )
        }
        false => load_matrices(
            "y",
            ".trans",
            "clrs_chunk(slabs + b, depth, columns / 8, lane % 16, lane / 16, 16 * k, 2 * n)",
        ),
    };
    let add = unrolled("h", 2, instruction(product, "4 * n + 2 * h", ["y[2 * h]", "y[2 * h + 1]"]));
    let across = [vec!["uint y[4];".to_owned()], of_b, unrolled("m", blocks(product), add)].concat();
    let step = [
        vec![format!("uint x[{}][4];", blocks(product))],
        unrolled("m", blocks(product), of_a),
        unrolled("n", product.columns / 16, across),
    ];
    unrolled("k", product.depth / 16, step.concat())
}

/// Four matrices of 8 by 8, for each row of which one lane names a chunk.
fn load_matrices(registers: &str, modifier: &str, chunk: &str) -> Vec<String> {
    let outputs: Vec<_> = (0..4).map(|index| format!(r#""=r"({registers}[{index}])"#)).collect();
    vec![
        format!("uint chunk = (uint)(size_t){chunk};"),
        format!(
            r#"asm volatile("ldmatrix.sync.aligned.m8n8.x4{modifier}.shared.b16 {{%0, %1, %2, %3}}, [%4];""#
        ),
        format!(r#"    : {} : "r"(chunk) : "memory");"#, outputs.join(", ")),
    ]
}

/// The instruction gives lane `t` of each four the depths `t` and `t + 4`. It gets a *pair* of neighbours in
/// both factors instead, which has the same sum. Of 16 depths, one step has the pairs 0, 2, 5 and 7 and the
/// next has the others, since then no two loads of doubles meet in a bank.
fn of_whole_words(product: TileProduct, ty: &str, per_chunk: usize) -> Vec<String> {
    let in_depth = match product.depth % 16 {
        0 => ["2 * ((lane % 4 * 2 + lane % 4 / 2) ^ k % 2)", "k / 2 * 16"],
        _ => ["2 * (lane % 4)", "8 * k"],
    };
    let load = |slab: &str, [rows, columns]: [&str; 2], [[row, down], [column, across]]: [[&str; 2]; 2]| {
        let within = format!("{row}, ({column}) / {per_chunk}, {down}, {across} / {per_chunk}");
        let chunk = format!("clrs_chunk(slabs + {slab}, {rows}, {columns} / {per_chunk}, {within})");
        format!("((__local {ty}*){chunk} + ({column}) % {per_chunk})")
    };
    // The units would cut the low bits off, which biases a sum.
    let take = |register: &str, element: &str| match product.precision {
        Precision::Tf32 => format!(r#"asm("cvt.rna.tf32.f32 %0, %1;" : "=r"({register}) : "f"({element}));"#),
        _ => format!("{register} = {element};"),
    };
    let take_pair = |[first, second]: [&str; 2], place: String| {
        vec![format!("{ty}2 pair = *(__local {ty}2*){place};"), take(first, "pair.x"), take(second, "pair.y")]
    };
    let in_rows = ["16 * warp + lane / 4", "16 * m * warps + 8 * i"];
    let of_a = take_pair(["x[m][i]", "x[m][i + 2]"], load("a", ["rows", "depth"], [in_rows, in_depth]));
    let in_columns = ["lane / 4", "8 * n"];
    let of_b = if product.transposes_b {
        take_pair(["y[0]", "y[1]"], load("b", ["columns", "depth"], [in_columns, in_depth]))
    } else {
        let place =
            load("b", ["depth", "columns"], [[&format!("{} + i", in_depth[0]), in_depth[1]], in_columns]);
        unrolled("i", 2, vec![take("y[i]", &format!("*{place}"))])
    };
    let register = if product.precision == Precision::F64 { "double" } else { "uint" };
    let across = [
        vec![format!("{register} y[2];")],
        of_b,
        unrolled("m", blocks(product), instruction(product, "2 * n", ["y[0]", "y[1]"])),
    ];
    let step = [
        vec![format!("{register} x[{}][4];", blocks(product))],
        unrolled("m", blocks(product), unrolled("i", 2, of_a)),
        unrolled("n", product.columns / 8, across.concat()),
    ];
    unrolled("k", product.depth / 8, step.concat())
}

/// Adds to 16 by 8 sums, of which the item has two from `column` on, in each of two rows.
fn instruction(product: TileProduct, column: &str, of_b: [&str; 2]) -> Vec<String> {
    let factor = name_of(product.precision);
    let (depth, sum, ty, [s, f]) = match product.precision {
        Precision::F64 => (8, "f64", "double", ['d', 'd']),
        Precision::Tf32 => (8, "f32", "float", ['f', 'r']),
        Precision::F16 | Precision::Bf16 => (16, "f32", "float", ['f', 'r']),
    };
    let factors = ["x[m][0]", "x[m][1]", "x[m][2]", "x[m][3]", of_b[0], of_b[1]]
        .map(|name| format!(r#""{f}"({name})"#));
    vec![
        format!("{ty} *upper = sums + 2 * m * (columns / 4) + {column}, *lower = upper + columns / 4;"),
        format!(r#"asm volatile("mma.sync.aligned.m16n8k{depth}.row.col.{sum}.{factor}.{factor}.{sum} ""#),
        r#"    "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};""#.to_owned(),
        format!(r#"    : "+{s}"(upper[0]), "+{s}"(upper[1]), "+{s}"(lower[0]), "+{s}"(lower[1])"#),
        format!("    : {});", factors.join(", ")),
    ]
}
