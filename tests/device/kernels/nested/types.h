#ifndef TYPES_H
#define TYPES_H
#include "cycle.h"
typedef float real;
typedef float2 realV;
typedef struct { int id; real mass; } body_t;
#endif
