//! What the macros add to `cargo check`, beside the same structs without them; and a cold build of the
//! runtime.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Two structs for each kernel. Without the macros there are only the structs.
fn library(kernels: usize, uses_macros: bool) -> String {
    let derive = if uses_macros { "ClStruct, " } else { "" };
    let item = |n| {
        let structs = format!(
            "#[derive({derive}Clone, Copy)] #[repr(C)]
            pub struct Inner{n} {{ pub position: Float3, pub weights: [f32; 4], pub id: u32 }}
            #[derive({derive}Clone, Copy)] #[repr(C)]
            pub struct Outer{n}<R: Real> {{ pub inner: Inner{n}, pub velocity: Vector<R, 3>, pub mass: R }}\n"
        );
        let kernel = format!(
            "kernel_variant! {{
                #[require(group <= device.max_work_group_size)]
                pub struct Step{n}<R: Real> {{ table: Space, #[values(64, 128)] group: u32 = 64, \
                damped: bool }}
                unsafe extern \"OpenCL\" {{
                    #[work_group(group)]
                    pub safe fn step(#[space(table)] table: &[Inner{n}], dt: R, bodies: &mut [Outer{n}<R>]) {{
                        \"size_t i = get_global_id(0); if (i < bodies_len) bodies[i].velocity *= dt;\"
                    }}
                }}
            }}\n"
        );
        if uses_macros { structs + &kernel } else { structs }
    };
    format!("use cl_runtime::prelude::*;\n{}", (0..kernels).map(item).collect::<String>())
}

/// Device functions of twenty lines each, which call each other. Without the macros they are plain Rust.
fn functions(count: usize, uses_macros: bool) -> String {
    let attribute = if uses_macros { "#[device]" } else { "" };
    let item = |n: usize| {
        let earlier = if n.is_multiple_of(10) {
            "total".to_owned()
        } else {
            format!("step{}(values, point, total, 2)", n - 1)
        };
        format!(
            "{attribute}
            pub fn step{n}<R: Real>(values: &[R], point: Vector<R, 3>, scale: R, turns: u32) -> R {{
                let mut total = R::ZERO;
                let mut state = turns.wrapping_mul(747796405) ^ {n};
                for i in 0..values.len().min(16) {{
                    let apart = point * values[i] - Vector::splat(scale);
                    let squared = apart.dot(apart) + R::from_f64(1e-4);
                    if squared > scale && state & 1 == 0 {{
                        total += values[i] / squared.sqrt();
                    }} else {{
                        total -= apart.x * scale;
                    }}
                    state = (state >> 3) + i as u32;
                }}
                match state % 3 {{
                    0 => total.max(scale),
                    1 => -total,
                    _ => {earlier},
                }}
            }}\n"
        )
    };
    format!("use cl_runtime::prelude::*;\n{}", (0..count).map(item).collect::<String>())
}

/// The seconds that a check takes without the macros, and what they add.
fn check(project: &Path, library: impl Fn(bool) -> String) -> Result<(f64, f64)> {
    let mut best = [f64::MAX; 2];
    for round in 0..6 {
        fs::write(project.join("lib.rs"), library(round % 2 == 1))?;
        best[round % 2] = best[round % 2].min(cargo(project, "check")?.0);
    }
    Ok((best[0], best[1] - best[0]))
}

/// Runs cargo, and returns its seconds and its output.
fn cargo(project: &Path, arguments: &str) -> Result<(f64, String)> {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(project);
    // Every check starts from nothing, which is the worst case.
    command.env("CARGO_INCREMENTAL", "0").env("CARGO_TARGET_DIR", project.join("target"));
    let start = Instant::now();
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok((start.elapsed().as_secs_f64(), String::from_utf8(output.stdout)?))
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = folder.path();
    let package = "[package]\nname = 'user'\nedition = '2024'\n[lib]\npath = 'lib.rs'";
    fs::write(
        project.join("Cargo.toml"),
        format!("{package}\n[dependencies]\ncl-runtime.path = '{ROOT}/cl-runtime'"),
    )?;
    fs::copy(Path::new(ROOT).join("Cargo.lock"), project.join("Cargo.lock"))?;
    fs::write(project.join("lib.rs"), "")?;

    let tree = cargo(project, "tree --prefix none --edges normal,build")?.1;
    let is_ours = |line: &str| line.starts_with("cl-") || line.starts_with("user ");
    let others: std::collections::BTreeSet<_> =
        tree.lines().filter(|line| !is_ours(line)).map(|line| line.trim_end_matches(" (*)")).collect();
    let cores = std::thread::available_parallelism()?;
    println!(
        "cold debug build: {:.1} s on {cores} cores, {} other crates",
        cargo(project, "build")?.0,
        others.len()
    );

    for kernels in [50, 500] {
        let (plain, added) = check(project, |uses_macros| library(kernels, uses_macros))?;
        println!("{} structs and {kernels} kernels add {added:.2} s to a check of {plain:.2} s", 2 * kernels);
    }
    for count in [100, 1000] {
        let (plain, added) = check(project, |uses_macros| functions(count, uses_macros))?;
        println!(
            "{count} device functions, {} lines, add {added:.2} s to a check of {plain:.2} s",
            20 * count
        );
    }
    Ok(())
}
