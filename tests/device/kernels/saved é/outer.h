#include "café bar.h"
#define SUM \
    (FIRST + 2)
// no final newline