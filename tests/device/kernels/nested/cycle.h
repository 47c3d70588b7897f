#pragma once
#include "types.h"
#include "../nested/cycle.h"
int defined_once(void) { return 1; }
