// Written by `cl-runtime import`, which may replace this file while this line is here.

use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[cl(extern, name = "trace_t")]
#[repr(C)]
pub struct Trace {
    pub line: i32,
}

kernel_variant! {
    #[flags("-cl-mad-enable")]
    pub struct Totals {
        pub width: i32 = 10000,
        pub scale: f32 = 0.5,
        /// With `None`, the code's own default holds: `100`.
        pub bias: Option<i32> = None,
        #[cl(flag)]
        pub debug: bool = false,
        pub no_sign: Option<i32> = None,
        #[cl(flag, name = "Ones")]
        pub ones: bool = false,
        #[cl(flag)]
        pub with_tens: bool = false,
    }

    unsafe extern "OpenCL" {
        source!("#define TWICE(x) (2*(x))");
        include!("../kernels/options.cl");

        pub fn total(
            out: &mut [i32],
            #[only_if(with_tens)] tens: i32,
            #[only_if(ones)] ones: i32,
            #[only_if(no_sign != Some(1))] sign: i32,
        );

        #[only_if(device.fp64)]
        pub fn halve(values: &mut [f64]);

        #[only_if(debug)]
        pub fn trace(out: &mut [Trace]);

        #[only_if(device.has_extension("cl_made_up_extension"))]
        pub fn never(out: &mut [i32]);
    }
}
