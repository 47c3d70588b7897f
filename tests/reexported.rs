//! Every macro works in a package that reaches the runtime only through a library's `pub use cl_runtime`.

// The usual name now leads to another crate, so a macro that relied on it would not compile.
extern crate cl_runtime as runtime;
extern crate core as cl_runtime;

mod library {
    pub(crate) use runtime as cl_runtime;
}

use library::cl_runtime::prelude::*;

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
#[cl(crate = library::cl_runtime)]
enum Mode {
    Fast,
}

#[derive(ClStruct, Clone, Copy)]
#[cl(crate = "library::cl_runtime", component)]
#[repr(C)]
struct Gain {
    factor: f32,
}

assert_cl_layout!(Gain, size = 4, align = 4, { factor: 0 });

// SAFETY: the code touches no memory.
unsafe impl Component for Gain {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source
            .fragment(cl_source!(
                #[cl(crate = library::cl_runtime)]
                "int from_text;"
            ))
            .fragment(cl_include!(
                #[cl(crate = library::cl_runtime)]
                "source/linked/app/config.h"
            ))
    }
}

kernel_variant! {
    #[cl(crate = library::cl_runtime)]
    #[require(group * 2 > 1)]
    struct Scale<R: Real> { mode: Mode = Mode::Fast, #[values(1..4)] group: u32 = 1 }

    unsafe extern "OpenCL" {
        #[work_group(group)]
        safe fn scale(gain: Gain, #[space(constant)] table: &[R], out: &mut [R]) { "" }
    }
}

#[test]
fn every_macro_takes_the_path_of_the_runtime() {
    let source = Scale::<f32>::default().source(&DeviceInfo::default()).unwrap();
    for part in ["#define MODE_FAST 0", "} Gain;", "from_text", "config_of_app", "clrt_scale"] {
        assert!(source.contains(part), "no `{part}` in: {source}");
    }
}
