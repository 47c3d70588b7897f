//! How stored programs are shown, and `cl-runtime bundle show`.

use std::path::Path;

use serde_json::{Value, json};

use super::report::{Report, size, table};
use crate::cache::Bundle;
use crate::cache::key::Record;
use crate::error::Result;

pub(super) fn record_json(Record { program, key }: &Record) -> Value {
    json!({
        "program": program,
        "platform": key.platform,
        "device": key.device,
        "driver": key.driver,
        "flags": key.flags,
        "environment": key.environment,
        "source_hash": key.source,
    })
}

pub(super) fn device_name(record: &Record) -> String {
    record.key.device.split("; ").next().unwrap_or_default().to_owned()
}

pub(super) fn show_bundle(file: &Path) -> Result<Report> {
    let bundle = Bundle::open(file)?;
    let mut rows = vec![["SIZE", "DEVICE", "DRIVER", "PROGRAM"].map(str::to_owned)];
    let mut objects = Vec::new();
    for stored in &bundle.programs {
        let (record, bytes) = (&stored.record, stored.binary.len() as u64);
        rows.push([size(bytes), device_name(record), record.key.driver.clone(), record.program.clone()]);
        let mut object = record_json(record);
        object["bytes"] = json!(bytes);
        objects.push(object);
    }
    Ok(Report::new(table(rows), json!({ "programs": objects })))
}
