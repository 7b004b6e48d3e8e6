#include "fatbin.h"

CODE_OF_SIZE(100);
FATBIN(750);

EXPORT int gpu_fft_transform(int entry) { return fatbin.entries[entry].header.architecture; }
