// Written by `cl-runtime import`, which may replace this file while this line is here.

use cl_runtime::prelude::*;

kernel_variant! {
    pub struct Images;

    unsafe extern "OpenCL" {
        include!("../kernels/images.cl");

        // The C does not fix an image's pixel format. Change it to the one that you use.
        pub fn convert(from: &Image2d<Uint4>, sampler: Sampler, to: &mut Image2d<Float4>);

        // The C does not fix an image's pixel format. Change it to the one that you use.
        #[only_if(device.images)]
        pub fn second_layer(layers: &Image1dArray<Int4>, sampler: Sampler, out: &mut [Int4]);
    }
}
