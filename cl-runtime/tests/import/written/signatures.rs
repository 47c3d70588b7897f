// Written by `cl-runtime import`, which may replace this file while this line is here.

use cl_runtime::prelude::*;

kernel_variant! {
    pub struct Signatures;

    unsafe extern "OpenCL" {
        include_dir!("../kernels/headers");
        include!("../kernels/signatures.cl");

        pub fn put_int(out: &mut [i32], value: i32);

        pub fn put_float4(out: &mut [Float4], value: Float4);

        pub fn qualifiers(
            #[cl(c_type = "__global volatile int*")] counter: &mut [i32],
            #[cl(restrict)] in_: &[i32],
            #[space(constant)] table: &[i32],
            #[space(constant)] #[cl(c_type = "__constant const int*")] fixed: &[i32],
            #[cl(c_type = "__global const void*")] bytes: &[u8],
            rows: &mut [[i32; 2]],
            tile: Local<i32>,
            #[cl(c_type = "__local volatile int*")] flags: Local<i32>,
            #[cl(c_type = "signed char")] small: i8,
            halves: &[f16],
        );

        #[cl(name = "match")]
        pub fn match_(self_: &mut [i32], type_: i32, n: i32, n_: i32, queue: i32, grid: i32);

        #[cl(name = "compile")]
        pub fn compile_();

        #[cl(name = "Compile")]
        pub fn compile2(unnamed: &mut [i32]);
    }
}
