constant int in_library = 1;
#include_next <config.h>
