use cl_runtime::prelude::*;

fn code() -> cl_runtime::Fragment {
    cl_source!(#[inline] "int x;")
}

fn main() {}
