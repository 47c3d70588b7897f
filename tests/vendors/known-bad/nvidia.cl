// The front end accepts this, so only NVIDIA's assembler can refuse it: no card has the instruction.
__kernel void known_bad(__global int* out) { asm volatile("no_such_thing.b32 %0;" : "=r"(*out)); }
