#include "beside.h"
int from_file(void) { return BESIDE; }
