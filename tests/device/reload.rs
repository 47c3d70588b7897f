//! Hot reload.

use std::fs;

use cl_runtime::__private::{EmbeddedFiles, embedded_file};
use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::device;

/// What `cl_include!` would embed, but from a temporary folder, so that the test edits no tracked file.
static FILES: std::sync::OnceLock<EmbeddedFiles> = std::sync::OnceLock::new();

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Edited(u32);

// SAFETY: the files only define a number.
unsafe impl Component for Edited {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.fragment(embedded_file(FILES.get().unwrap(), "outer.h"))
    }
}

kernel_variant! {
    #[uses(Edited)]
    struct Reloaded;

    unsafe extern "OpenCL" {
        include!("kernels/headers/scale.h");

        safe fn report(out: &mut [u32]) { "if (out_len > 0) out[0] = SCALE * number();" }
    }
}

#[test]
fn an_edit_rebuilds_and_a_broken_one_keeps_the_last_good_build() -> Result<()> {
    const ORIGINALS: &[(&str, &[u8])] =
        &[("outer.h", b"#include \"inner.h\""), ("inner.h", b"uint number(void) { return 1; }")];
    let folder = tempfile::tempdir().unwrap();
    ORIGINALS.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    FILES.get_or_init(|| EmbeddedFiles {
        root: folder.path().to_str().unwrap().to_owned().leak(),
        files: ORIGINALS,
    });
    let edit = |text: &str| {
        fs::write(folder.path().join("inner.h"), format!("uint number(void) {{\n{text}\n}}")).unwrap()
    };

    let device = device().separate();
    let queue = device.queue()?;
    let mut out = queue.zeros(1)?;
    let mut run =
        || Reloaded::default().report(&queue, 1, &mut out).and_then(|()| Ok(queue.download(&out)?[0]));
    edit("return 2;");
    assert_eq!(run()?, 10);
    // SAFETY: every edit only returns a number.
    unsafe { device.enable_hot_reload() };
    if !std::path::Path::new(env!("CARGO_MANIFEST_DIR")).exists() {
        crate::support::skip("the test's own sources are not on this machine");
        return Ok(());
    }
    assert_eq!((run()?, run()?, device.cache_stats().compiles), (20, 20, 2));

    edit("return two;");
    assert_eq!((run()?, run()?, device.cache_stats().compiles), (20, 20, 3));
    let errors = device.take_reload_errors();
    assert!(errors.len() == 1 && errors[0].to_string().contains("inner.h:2"), "{errors:?}");
    fs::remove_file(folder.path().join("inner.h")).unwrap();
    assert_eq!((run()?, device.take_reload_errors().len()), (20, 1));
    edit("return 3;");
    assert_eq!((run()?, device.take_reload_errors()), (30, vec![]));
    Ok(())
}
