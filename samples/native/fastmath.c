// Both ember and ember_gpu ship it, the latter under a name with a hash.
#include "library.h"

CODE_OF_SIZE(600);

EXPORT int fastmath_square(int value) { return value * value; }
