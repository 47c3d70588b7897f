//! Checks that a launch proves, and those that it must keep.

mod genes;
mod random;
mod remaining;
mod steps;
mod terms;
