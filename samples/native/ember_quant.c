// It exports only functions, so its importer could delay-load it.
#include "library.h"

CODE_OF_SIZE(1500);

EXPORT int ember_quantize(int value) { return value & ~0xF; }
