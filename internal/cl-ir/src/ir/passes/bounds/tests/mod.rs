//! Small kernels built as IR, each with launches that just fit and that just do not.

mod kernels;
mod numbers;
mod proved;
