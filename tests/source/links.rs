//! A file is the one that the file system means, however its path is spelled.
//!
//! In `linked`, `app/inc` is a link to `vendor/inc`, whose header includes `"../config.h"`.

#![cfg(unix)]

use cl_runtime::prelude::*;
use cl_runtime::{Fragment, Result};

kernel_variant! {
    struct Searched;

    unsafe extern "OpenCL" {
        include_dir!("linked/app/inc");
        source!("#include <library.h>");
        include!("linked/app/inc/../inc/library.h");
    }
}

#[test]
fn two_dots_after_a_link_lead_to_the_parent_of_its_target() -> Result<()> {
    let device = DeviceInfo::default();
    let render = |fragment| Source::new("linked").fragment(fragment).render(&device);
    let embedded = render(cl_include!("linked/app/main.cl"))?;
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/source/linked/app/main.cl");
    assert_eq!(render(Fragment::file(on_disk))?, embedded);
    for text in [embedded, Searched::default().source(&device)?] {
        assert!(text.contains("config_of_vendor") && !text.contains("config_of_app"), "{text}");
        assert_eq!(text.matches("int library;").count(), 1, "{text}");
    }
    Ok(())
}
