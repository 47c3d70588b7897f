#include_next <scale.h>
#define SCALE (BASE_SCALE + 1)
