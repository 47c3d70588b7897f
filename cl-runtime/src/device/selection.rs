//! Choosing a device.
//!
//! The choice depends on the devices' descriptions alone, so it is tested with made-up ones.

use once_cell::sync::OnceCell;

use super::handle::Device;
use crate::driver;
use crate::error::{Error, Result};
use crate::info::{DeviceInfo, DeviceKind};

impl Device {
    /// Every device of every driver. It is an error, which says what to install, if there is none.
    ///
    /// However often a device is opened, it has one context and one cache.
    pub fn all() -> Result<Vec<Self>> {
        static OPENED: OnceCell<Vec<Device>> = OnceCell::new();
        let open = |(id, info): &(_, DeviceInfo)| Self::new(*id, info.clone(), OnceCell::new());
        OPENED.get_or_try_init(|| Ok(driver::discover()?.iter().map(open).collect())).cloned()
    }

    /// The strongest GPU, or failing that any device. `CL_RUNTIME_DEVICE` overrides it, as in [`select`](Self::select).
    pub fn best() -> Result<Self> {
        Self::select(&std::env::var_os("CL_RUNTIME_DEVICE").unwrap_or_default().to_string_lossy())
    }

    /// The device at an index of [`all`](Self::all), or the strongest that is a `cpu`, is a `gpu`, or has the
    /// text in its name or its platform's, in any letter case.
    pub fn select(wanted: &str) -> Result<Self> {
        let mut devices = Self::all()?;
        let infos: Vec<&DeviceInfo> = devices.iter().map(Self::info).collect();
        let index = choose(&infos, wanted)?;
        Ok(devices.swap_remove(index))
    }
}

fn choose(devices: &[&DeviceInfo], wanted: &str) -> Result<usize> {
    let text = wanted.trim().to_lowercase();
    let fits = |index: usize, device: &DeviceInfo| match text.as_str() {
        "cpu" => device.is_cpu(),
        "gpu" => device.is_gpu(),
        // Longer numbers are parts of names, such as 4090.
        _ if text.len() <= 2 && text.parse::<usize>().is_ok() => text.parse() == Ok(index),
        _ => [&device.name, &device.platform].iter().any(|name| name.to_lowercase().contains(&text)),
    };
    let strength = |device: &DeviceInfo| {
        let cycles = u64::from(device.compute_units) * u64::from(device.max_clock_mhz);
        let quirks = device.quirks();
        let is_accelerator = device.kind == DeviceKind::Other;
        // Compared from left to right.
        (device.is_gpu(), quirks.is_likely_a_separate_card, !quirks.is_simulator, is_accelerator, cycles)
    };
    // Reversed, because `max_by_key` gives the last of equals and the first is wanted.
    let candidates = devices.iter().enumerate().rev().filter(|(index, device)| fits(*index, device));
    candidates.max_by_key(|(_, device)| strength(device)).map(|(index, _)| index).ok_or_else(|| {
        Error::NoDevice {
            wanted: wanted.to_owned(),
            available: devices
                .iter()
                .enumerate()
                .map(|(index, device)| format!("{index}: {device}"))
                .collect(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::info::Vendor;

    #[test]
    fn a_gpu_wins_unless_the_text_says_otherwise() {
        let device = |name: &str, kind, vendor, compute_units| DeviceInfo {
            name: name.to_owned(),
            kind,
            vendor,
            compute_units,
            ..DeviceInfo::default()
        };
        let cpu = device("cpu-znver4", DeviceKind::Cpu, Vendor::Pocl, 256);
        let integrated = device("Iris Xe", DeviceKind::Gpu, Vendor::Intel, 96);
        let card = device("GeForce RTX 4060", DeviceKind::Gpu, Vendor::Nvidia, 24);
        let devices = [&cpu, &integrated, &card, &card];
        for (wanted, index) in
            [("", 2), ("GPU", 2), ("cpu", 0), ("1", 1), ("3", 3), (" iris ", 1), ("4060", 2)]
        {
            assert_eq!(choose(&devices, wanted), Ok(index), "{wanted}");
        }
        let message = choose(&devices, "4").unwrap_err().to_string();
        assert!(message.contains("`4`") && message.contains("1: Iris Xe"), "{message}");
    }
}
