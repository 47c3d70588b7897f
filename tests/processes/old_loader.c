// A loader that has only the functions for listing devices, and so none for SVM. It passes them on to the real one.
#include <dlfcn.h>
#include <stdint.h>

typedef intptr_t word;

#define PASS_ON(name) \
    word name(word a, word b, word c, word d, word e) { \
        word (*real)(word, word, word, word, word) = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name); \
        return real(a, b, c, d, e); \
    }

PASS_ON(clGetPlatformIDs)
PASS_ON(clGetPlatformInfo)
PASS_ON(clGetDeviceIDs)
PASS_ON(clGetDeviceInfo)
