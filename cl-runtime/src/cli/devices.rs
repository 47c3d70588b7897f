//! `cl-runtime devices`.

use serde_json::json;

use super::report::{Report, size, table};
use crate::device::Device;
use crate::error::Result;
use crate::info::DeviceInfo;

pub(super) fn list() -> Result<Report> {
    let (devices, best) = (Device::all()?, Device::best().ok());
    let (mut texts, mut objects) = (Vec::new(), Vec::new());
    for (index, device) in devices.iter().enumerate() {
        let (info, is_default) = (device.info(), best.as_ref() == Some(device));
        texts.push(format!(
            "{index}: {}{}\n{}",
            info.name,
            if is_default { " (default)" } else { "" },
            facts(info)
        ));
        let mut object = json!(info);
        (object["index"], object["default"]) = (json!(index), json!(is_default));
        objects.push(object);
    }
    Ok(Report::new(texts.join("\n\n"), json!(objects)))
}

fn facts(info: &DeviceInfo) -> String {
    let features = [("f64", info.fp64), ("f16", info.fp16), ("images", info.images)];
    let features: Vec<_> = features.into_iter().filter_map(|(name, has)| has.then_some(name)).collect();
    let kinds: Vec<_> = info.memory_kinds.iter().map(|kind| format!("{kind:?}")).collect();
    let (major, minor) = info.opencl_version;
    let rows = [
        ("driver", format!("{} {}, OpenCL {major}.{minor}", info.platform, info.driver_version)),
        (
            "kind",
            format!("{:?}, {} compute units at {} MHz", info.kind, info.compute_units, info.max_clock_mhz),
        ),
        ("work-group", format!("{} items, within {:?}", info.max_work_group_size, info.max_work_item_sizes)),
        (
            "global memory",
            format!("{}, {} in one buffer", size(info.global_mem_size), size(info.max_mem_alloc_size)),
        ),
        ("local memory", size(info.local_mem_size)),
        (
            "constant memory",
            format!("{}, {} arguments", size(info.max_constant_buffer_size), info.max_constant_args),
        ),
        ("arguments", size(info.max_parameter_size)),
        ("features", features.join(", ")),
        ("memory kinds", kinds.join(", ")),
        ("extensions", info.extensions.join(" ")),
    ];
    table(rows.map(|(name, value)| [format!("   {name}"), value]))
}
