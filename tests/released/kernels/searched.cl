#include "config.h"
#include <config.h>
#include "only_other.h"
#include <parts/once.h>
