#ifndef SECOND_H
#define SECOND_H
#include "first.h"
#include "once.h"
#define SECOND 2
#endif
