//! A library's kernel calls this crate's code, which calls the library's.

use cl_function_tests::{Series as Rule, advance};
use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Hashed(u64);

#[device]
impl Rule for Hashed {
    fn next(&self, value: u64) -> u64 {
        cl_function_tests::mix(value, self.0)
    }
}

#[test]
fn a_trait_of_one_crate_is_implemented_in_another() {
    let (queue, series) = (crate::support::queue(), Hashed(7));
    let mut values = queue.upload(&[1, 2]).unwrap();
    advance(&queue, 2, series, 3, &mut values).unwrap();
    assert_eq!(queue.download(&values).unwrap(), [1, 2].map(|start| series.after(3, start)));
}
