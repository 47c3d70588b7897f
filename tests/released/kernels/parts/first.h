// Before the guard.
#ifndef FIRST_H
#define FIRST_H
#include "second.h"
#define FIRST 1
#endif // FIRST_H
