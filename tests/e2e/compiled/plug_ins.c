// Loads every DLL of the folder `formats`: as it starts if AT_START is defined, and otherwise when Python calls it.
#include "python.h"

char folder[260], found[320];

__declspec(dllexport) NOINLINE void load_plug_ins(void) {
  if (FindFirstFileA(lstrcatA(folder, "\\formats\\*.dll"), found)) LoadLibraryA(found + 44);
}

static int run(Object module) {
#ifdef AT_START
  load_plug_ins();
#endif
  return 0;
}

MODULE(run)
