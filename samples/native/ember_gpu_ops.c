#include "extension.h"

IMPORT int ember_multiply(int value);
IMPORT int fastmath_square(int value);
IMPORT int gpu_blas_multiply(int value);

EXTENSION(_ops, multiply, gpu_blas_multiply(fastmath_square(ember_multiply(4))))
