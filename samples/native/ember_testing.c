// Nothing links it. Only the loop in ember/__init__.py loads it.
#include "library.h"

CODE_OF_SIZE(900);

EXPORT int ember_self_test(void) { return 0; }
