#include "library.h"

CODE_OF_SIZE(4000);

IMPORT int fastmath_square(int value);
IMPORT int ember_quantize(int value);

// Whoever imports this variable cannot delay-load the DLL.
EXPORT int ember_thread_count = 4;

EXPORT int ember_multiply(int value) { return ember_quantize(fastmath_square(value)); }
