// Written by `cl-runtime import`, which may replace this file while this line is here.

use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[cl(extern, name = "params_t")]
#[repr(C)]
pub struct Params {
    pub diffusion: f32,
    #[cl(name = "cellCount")]
    pub cell_count: i32,
}

kernel_variant! {
    pub struct Heat {
        pub time_step: f32 = 0.5,
        #[cl(flag)]
        pub periodic: bool = false,
    }

    unsafe extern "OpenCL" {
        include!("../kernels/heat.cl");

        #[cl(name = "stepHeat")]
        pub fn step_heat(in_: &[f32], out: &mut [f32], params: Params);
    }
}
