//! What the macros add to `cargo check`, beside the same structs without them; and a cold build of the runtime.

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
                pub struct Step{n}<R: Real> {{ table: Space, #[values(64, 128)] group: u32 = 64, damped: bool }}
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
        let mut best = [f64::MAX; 2];
        for round in 0..6 {
            fs::write(project.join("lib.rs"), library(kernels, round % 2 == 1))?;
            best[round % 2] = best[round % 2].min(cargo(project, "check")?.0);
        }
        let [plain, with] = best;
        println!(
            "{} structs and {kernels} kernels add {:.2} s to a check of {plain:.2} s",
            2 * kernels,
            with - plain
        );
    }
    Ok(())
}
