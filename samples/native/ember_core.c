#include "extension.h"

IMPORT extern int ember_thread_count;
IMPORT int ember_multiply(int value);

EXTENSION(_core, multiply, ember_multiply(ember_thread_count))
