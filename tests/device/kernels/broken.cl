// Includes a header with a typo on its third line.
#include "nested/typo.h"
