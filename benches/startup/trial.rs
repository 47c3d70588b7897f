//! Runs one contender in a new process, with its caches in a known state.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cl_runtime::DeviceInfo;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::workload::Workload;

/// Khronos's loader cuts this variable short in place, so read it before any device is opened.
pub static DRIVER_LIST: LazyLock<Option<OsString>> = LazyLock::new(|| std::env::var_os("OCL_ICD_FILENAMES"));

/// A child that runs on this device or fails.
fn command_on(device: &DeviceInfo, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.envs(DRIVER_LIST.iter().map(|list| ("OCL_ICD_FILENAMES", list)));
    command.env("CL_RUNTIME_DEVICE", &device.name);
    command
}

/// What a process prints.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Trial {
    pub seconds: f64,
    pub checksum: u64,
    pub compiles: u64,
}

impl Trial {
    pub fn new(elapsed: Duration, result: &[u8], compiles: u64) -> Self {
        let checksum = (1..).zip(result).map(|(place, byte): (u64, _)| place * u64::from(*byte)).sum();
        Self { seconds: elapsed.as_secs_f64(), checksum, compiles }
    }
}

#[derive(Clone, Copy)]
pub enum Contender<'a> {
    /// With this cache folder.
    ClRuntime(&'a Path),
    Opencl3,
    PyOpenCl,
}

/// The driver's own cache. Intel's CPU runtime has none.
#[derive(Clone, Copy, PartialEq)]
pub enum DriverCache {
    Empty,
    /// Shared by all trials of a workload, so it is warm from the second on.
    Warm,
}

/// The scratch space of one workload's trials.
pub struct Arena<'a> {
    workload: Workload,
    device: &'a DeviceInfo,
    folder: TempDir,
}

impl<'a> Arena<'a> {
    pub fn new(workload: Workload, device: &'a DeviceInfo) -> Result<Self> {
        Ok(Self { workload, device, folder: tempfile::tempdir()? })
    }

    pub fn new_folder(&self) -> Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.folder)?.keep())
    }

    pub fn recipe_path(&self) -> PathBuf {
        self.folder.path().join("recipe.json")
    }

    pub fn run(&self, contender: Contender, driver_cache: DriverCache) -> Result<Trial> {
        finish(self.start(contender, driver_cache)?)
    }

    pub fn start(&self, contender: Contender, driver_cache: DriverCache) -> Result<Child> {
        let mut command = match contender {
            Contender::PyOpenCl => python(self.device),
            _ => command_on(self.device, std::env::current_exe()?),
        };
        let workload = self.workload.to_possible_value().context("every workload has a name")?;
        match contender {
            Contender::ClRuntime(cache) => {
                command.args(["--trial", workload.get_name()]).env("CL_RUNTIME_CACHE_DIR", cache)
            }
            Contender::Opencl3 => command.arg("--opencl3").arg(self.recipe_path()),
            Contender::PyOpenCl => {
                command.arg(self.recipe_path()).env("XDG_CACHE_HOME", self.folder.path().join("pyopencl"))
            }
        };
        let folder = match driver_cache {
            DriverCache::Empty => self.new_folder()?,
            DriverCache::Warm => self.folder.path().join("driver"),
        };
        command.env("POCL_CACHE_DIR", &folder).env("CUDA_CACHE_PATH", &folder);
        command.env("CUDA_CACHE_DISABLE", if driver_cache == DriverCache::Empty { "1" } else { "0" });
        command
            .env_remove("CL_RUNTIME_CACHE")
            .env_remove("POCL_KERNEL_CACHE")
            .env_remove("PYOPENCL_NO_CACHE");
        Ok(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?)
    }
}

pub fn finish(child: Child) -> Result<Trial> {
    let output = child.wait_with_output()?;
    ensure!(
        output.status.success(),
        "a trial failed ({}): {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn python(device: &DeviceInfo) -> Command {
    let mut command = command_on(device, "python3");
    command.args(["-W", "ignore", "-c", include_str!("peer.py"), &device.platform, &device.name]);
    command
}

/// Fails, with the reason, unless PyOpenCL is there and can open the device.
pub fn check_pyopencl(device: &DeviceInfo) -> Result<()> {
    let output = python(device).output().context("cannot run python3")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.lines().last().unwrap_or("python3 failed"));
    Ok(())
}
