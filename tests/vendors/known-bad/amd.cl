// The front end accepts this, so only AMD's linker can refuse it: no library has the function.
int no_such_thing(int);

__kernel void known_bad(__global int* out) { *out = no_such_thing(*out); }
