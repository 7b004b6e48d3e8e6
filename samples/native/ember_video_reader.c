#include "extension.h"

IMPORT int codec_decode(void);

EXTENSION(_reader, read_frame, codec_decode())
