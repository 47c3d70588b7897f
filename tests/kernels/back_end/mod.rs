//! From translated code to a finished launch: the C that is written, faults, prints, limits and the cache.

mod arrays;
mod atomics;
mod backtraces;
mod bad_indices;
mod barriers;
mod calling_c;
mod emitted;
mod faults;
mod forms;
mod memory_limits;
mod parameters;
mod prints;
mod programs;
mod stray_accesses;
