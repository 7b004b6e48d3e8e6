// gpu_blas.dll delay-loads it, so no import pays for it.
#include "library.h"

CODE_OF_SIZE(2500);

EXPORT int gpu_jit_compile(const void* code) { return code != 0; }
