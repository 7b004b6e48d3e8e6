// What a delay import calls on first use. Visual C++ supplies it in delayimp.lib.
#include "library.h"

struct DelayDescriptor {
  unsigned attributes, name, module, addresses, names, bound_addresses, unload_addresses, timestamp;
};

extern char __ImageBase;

IMPORT void* LoadLibraryA(const char* name);
IMPORT void* GetProcAddress(void* module, const char* name);

void* __delayLoadHelper2(const struct DelayDescriptor* descriptor, void** slot) {
  char* base = &__ImageBase;
  void** module = (void**)(base + descriptor->module);
  if (!*module) *module = LoadLibraryA(base + descriptor->name);
  const unsigned long long* names = (const unsigned long long*)(base + descriptor->names);
  const char* hint_and_name = base + names[slot - (void**)(base + descriptor->addresses)];
  return *slot = GetProcAddress(*module, hint_and_name + 2);
}
