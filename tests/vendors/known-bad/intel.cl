// The front end accepts this, so only Intel's back end can refuse it: no GPU has the instruction.
__kernel void known_bad(__global int* out) { __asm__ volatile("no_such_thing (M1, 1) %0(0,0)<1>" : "=rw"(*out)); }
