#ifndef SIGNATURE_H
#define SIGNATURE_H 1
#define KERNEL(name, T) kernel void name##_##T(global T* out, const T value)
typedef __global const int* input_t;
#endif
