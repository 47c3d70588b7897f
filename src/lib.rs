//! Owns the examples, tests and benchmarks.
