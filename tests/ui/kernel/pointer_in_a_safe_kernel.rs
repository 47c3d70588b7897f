use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Node {
    children: [DevicePtr<Node>; 2],
}

kernel_variant! {
    struct Walk;

    unsafe extern "OpenCL" {
        safe fn walk(nodes: &[Node]) { "" }
    }
}

fn main() {}
