//! A device's identity, limits and features.
//!
//! It is plain data with no handle in it, so source can be generated, and vendor logic tested, without a
//! driver.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, OPENCL_C, Result};

/// Whose driver runs a device. That decides the compiler, so PoCL on any processor is [`Vendor::Pocl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Vendor {
    /// NVIDIA's own driver.
    Nvidia,
    /// AMD's own driver.
    Amd,
    /// Intel's own drivers, for CPUs and GPUs.
    Intel,
    /// Apple's own driver.
    Apple,
    /// Arm's own driver.
    Arm,
    /// Qualcomm's own driver.
    Qualcomm,
    /// The Portable Computing Language.
    Pocl,
    /// The Oclgrind simulator.
    Oclgrind,
    /// No driver: the [host device](struct.Device.html#method.host), which interprets Rust kernels.
    Host,
    /// Any other driver.
    #[serde(other)]
    Other,
}

/// What sort of processor a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor.
    Gpu,
    /// The host's processor.
    Cpu,
    /// Any other accelerator.
    #[serde(other)]
    Other,
}

/// Where a [`Buffer`](struct.Buffer.html)'s memory lives. Every kind works with every launcher and copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MemoryKind {
    /// An ordinary OpenCL buffer.
    #[default]
    Buffer,
    /// Coarse-grained shared virtual memory.
    SvmCoarse,
    /// Fine-grained shared virtual memory.
    SvmFine,
    /// Intel unified shared memory that stays on the host.
    UsmHost,
    /// Intel unified shared memory that stays on the device. It cannot be mapped.
    UsmDevice,
    /// Intel unified shared memory that moves between the two.
    UsmShared,
}

impl MemoryKind {
    #[doc(hidden)]
    pub fn is_usm(self) -> bool {
        matches!(self, Self::UsmHost | Self::UsmDevice | Self::UsmShared)
    }

    fn feature(self) -> &'static str {
        match self {
            Self::Buffer => "buffers",
            Self::SvmCoarse => "shared virtual memory (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)",
            Self::SvmFine => "fine-grained shared virtual memory (CL_DEVICE_SVM_FINE_GRAIN_BUFFER)",
            Self::UsmHost | Self::UsmDevice | Self::UsmShared => "cl_intel_unified_shared_memory",
        }
    }
}

/// A device's identity, limits and features. Sizes are in bytes.
///
/// To test vendor logic without the hardware, start from the default, a made-up GPU, and set fields:
///
/// ```
/// use cl_runtime::{DeviceInfo, Vendor};
///
/// let mut device = DeviceInfo::default();
/// device.vendor = Vendor::Nvidia;
/// device.fp64 = false;
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The device's name.
    pub name: String,
    /// Whose driver runs it.
    pub vendor: Vendor,
    /// CPU or GPU.
    pub kind: DeviceKind,
    /// The platform's name.
    pub platform: String,
    /// The platform's version text.
    pub platform_version: String,
    /// The device's version text.
    pub device_version: String,
    /// The driver's version text.
    pub driver_version: String,
    /// The major and minor version of OpenCL that it implements.
    pub opencl_version: (u32, u32),
    /// The extensions that it lists.
    pub extensions: Vec<String>,
    /// Whether it computes in `f64`.
    pub fp64: bool,
    /// Whether it computes in `f16`. Every device can store them.
    pub fp16: bool,
    /// Whether it has images.
    pub images: bool,
    /// The kinds of memory that it can allocate.
    pub memory_kinds: Vec<MemoryKind>,
    /// The width of its pointers.
    pub address_bits: u32,
    /// Its cores or multiprocessors.
    pub compute_units: u32,
    /// Its highest clock rate, in MHz.
    pub max_clock_mhz: u32,
    /// The most work-items in one group. On AMD's driver, a kernel that declares its group may have more.
    pub max_work_group_size: usize,
    /// The most work-items in one group, along each dimension.
    pub max_work_item_sizes: [usize; 3],
    /// Its global memory.
    pub global_mem_size: u64,
    /// Its largest allocation.
    pub max_mem_alloc_size: u64,
    /// The local memory of one group.
    pub local_mem_size: u64,
    /// Its largest `__constant` argument.
    pub max_constant_buffer_size: u64,
    /// The most `__constant` arguments of one kernel.
    pub max_constant_args: u32,
    /// The most bytes in one kernel's arguments.
    pub max_parameter_size: u64,
    /// The alignment of a buffer's start.
    pub buffer_alignment: usize,
    /// The largest width and height of a 2D image. The width also bounds a 1D image.
    pub max_image2d_size: [usize; 2],
    /// The largest width, height and depth of a 3D image.
    pub max_image3d_size: [usize; 3],
    #[serde(skip)]
    #[doc(hidden)]
    pub rare: RareFacts,
}

/// What only a few devices report, or few programs need. The default is an ordinary OpenCL 1.2 device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RareFacts {
    pub is_unavailable: bool,
    pub is_big_endian: bool,
    /// The embedded profile makes `long` and `ulong` optional.
    pub lacks_64_bit_integers: bool,
    /// It lists its features of OpenCL C 3.0, and `__opencl_c_int64` is not among them.
    pub omits_64_bit_integers_from_features: bool,
    /// Whether OpenCL C 2.0 or later gives it a fence that holds between work-groups.
    pub has_device_wide_fence: bool,
    /// The major number of an NVIDIA card's compute capability, or 0.
    pub compute_capability: u32,
    pub compute_capability_minor: u32,
    /// Whether a flag makes its `f32` division and square root correctly rounded.
    pub can_round_division_correctly: bool,
    /// The largest work-group by a vendor's own query, or 0.
    pub extended_work_group_size: usize,
    pub has_read_write_images: bool,
    pub max_image_layers: Option<usize>,
}

impl DeviceInfo {
    /// Whether the device lists this extension.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|extension| extension == name)
    }

    /// Whether it can allocate this kind of memory.
    pub fn supports(&self, kind: MemoryKind) -> bool {
        self.memory_kinds.contains(&kind)
    }

    /// Whether it is a GPU.
    pub fn is_gpu(&self) -> bool {
        self.kind == DeviceKind::Gpu
    }

    /// Whether it is a CPU.
    pub fn is_cpu(&self) -> bool {
        self.kind == DeviceKind::Cpu
    }

    /// Whether it is the [host device](struct.Device.html#method.host). That counts as a CPU too.
    ///
    /// ```
    /// assert!(cl_runtime::Device::host().info().is_host());
    /// ```
    pub fn is_host(&self) -> bool {
        self.vendor == Vendor::Host
    }

    /// An [`Error::Unsupported`], which says that `subject` needs a `feature` that this device lacks.
    pub fn unsupported(&self, subject: impl fmt::Display, feature: impl fmt::Display) -> Error {
        Error::Unsupported {
            subject: subject.to_string(),
            feature: feature.to_string(),
            device: self.name.clone(),
        }
    }

    /// The host device's answer to a program that has C.
    #[doc(hidden)]
    pub fn lacks_compiler_for(&self, program: &str) -> Error {
        self.unsupported(program, OPENCL_C)
    }

    #[doc(hidden)]
    pub fn require_memory(&self, kind: MemoryKind) -> Result<()> {
        match self.supports(kind) {
            true => Ok(()),
            false => Err(self.unsupported(format_args!("`MemoryKind::{kind:?}`"), kind.feature())),
        }
    }
}

impl Default for DeviceInfo {
    fn default() -> Self {
        Self {
            name: "a made-up GPU".to_owned(),
            vendor: Vendor::Other,
            kind: DeviceKind::Gpu,
            platform: "a made-up platform".to_owned(),
            platform_version: String::new(),
            device_version: String::new(),
            driver_version: String::new(),
            opencl_version: (1, 2),
            extensions: Vec::new(),
            fp64: true,
            fp16: false,
            images: true,
            memory_kinds: vec![MemoryKind::Buffer],
            address_bits: 64,
            compute_units: 16,
            max_clock_mhz: 1000,
            max_work_group_size: 1024,
            max_work_item_sizes: [1024, 1024, 64],
            global_mem_size: 4 << 30,
            max_mem_alloc_size: 1 << 30,
            local_mem_size: 32 << 10,
            max_constant_buffer_size: 64 << 10,
            max_constant_args: 8,
            max_parameter_size: 1024,
            buffer_alignment: 128,
            max_image2d_size: [8192; 2],
            max_image3d_size: [2048; 3],
            rare: RareFacts::default(),
        }
    }
}

/// The device's name and its driver.
impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} {})", self.name, self.platform, self.driver_version)
    }
}
