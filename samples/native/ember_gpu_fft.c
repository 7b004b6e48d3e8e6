#include "extension.h"

IMPORT int gpu_fft_transform(int entry);

EXTENSION(_fft, transform, gpu_fft_transform(0))
