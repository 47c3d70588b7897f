//! Builds a search tree of pointers on the host, and walks it on the device. It needs Intel's unified shared
//! memory: `scripts/with-driver --driver intel cargo run --example usm`, or `--driver pocl7`.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Tolerance};

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Node {
    smaller: DevicePtr<Node>,
    larger: DevicePtr<Node>,
    key: u32,
    value: f32,
}

kernel_variant! {
    struct Tree;

    unsafe extern "OpenCL" {
        /// Looks up each key. A missing one gives NaN.
        ///
        /// # Safety
        ///
        /// Every pointer that leads on from `root` must be null, or to a node that `nodes` lists.
        #[work_group(64)]
        fn search(root: DevicePtr<Node>, nodes: Indirect, keys: &[u32], found: &mut [f32]) {
            r#"
            size_t i = get_global_id(0);
            if (i >= keys_len || i >= found_len) return;
            __global const Node* node = root;
            while (node && node->key != keys[i]) node = keys[i] < node->key ? node->smaller : node->larger;
            found[i] = node ? node->value : NAN;
            "#
        }
    }
}

/// Links sorted nodes, whose first is at `first` on the device, into a balanced tree. Returns its root.
fn link(nodes: &mut [Node], first: DevicePtr<Node>) -> DevicePtr<Node> {
    let (smaller, rest) = nodes.split_at_mut(nodes.len() / 2);
    let Some((node, larger)) = rest.split_first_mut() else { return DevicePtr::NULL };
    let root = first.wrapping_add(smaller.len());
    node.smaller = link(smaller, first);
    node.larger = link(larger, root.wrapping_add(1));
    root
}

/// Stores the square root of every third number below `limit`, then looks up all of them.
fn square_roots(queue: &Queue, limit: u32) -> Result<()> {
    let mut nodes = queue.zeros_in::<Node>(MemoryKind::UsmShared, limit.div_ceil(3) as usize)?;
    let first = nodes.device_ptr()?;
    let mut in_place = queue.map_mut(&mut nodes)?;
    for (node, key) in in_place.iter_mut().zip((0..limit).step_by(3)) {
        (node.key, node.value) = (key, (key as f32).sqrt());
    }
    let root = link(&mut in_place, first);
    drop(in_place);

    // Any kinds of memory mix in one launch.
    let keys = queue.upload(&Vec::from_iter(0..limit))?;
    let mut found = queue.zeros_in(MemoryKind::UsmDevice, keys.len())?;
    // SAFETY: `link` made every pointer, and all of them are into `nodes`.
    unsafe {
        Tree::default().search(queue, keys.len(), root, Indirect::new().reads(&nodes), &keys, &mut found)
    }?;

    let expected = (0..limit).map(|key| if key % 3 == 0 { (key as f32).sqrt() } else { f32::NAN });
    Tolerance::EXACT.check(&queue.download(&found)?, &Vec::from_iter(expected))?;
    println!("{} searches of a tree of {} nodes agree with the host", keys.len(), nodes.len());
    Ok(())
}

fn main() -> Result<()> {
    let device = Device::best()?;
    println!("{device}");
    square_roots(&device.queue()?, 300_000)
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[test]
fn the_device_finds_what_the_host_stored() {
    if support::has("usm") {
        assert_eq!([1, 2000].map(|limit| square_roots(&support::queue(), limit)), [Ok(()), Ok(())]);
    }
}
