#include "fatbin.h"

CODE_OF_SIZE(300);
FATBIN(3000);

IMPORT int gpu_jit_compile(const void* code);

EXPORT int gpu_blas_multiply(int value) { return value * gpu_jit_compile(&fatbin); }
