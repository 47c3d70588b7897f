#include "inc/library.h"
#include "../vendor/inc/library.h"
