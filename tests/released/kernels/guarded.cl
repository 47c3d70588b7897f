#include "parts/first.h"
#include "parts/second.h" // again, after the cycle
#include "parts/once.h"
#include "./parts/../parts/once.h"
# /* spaced */ include "parts/defined.h"
#include "parts/defined.h"
// #include "commented.h"
/*
#include "commented.h"
*/
#line 100
constant int guarded = FIRST + SECOND;
