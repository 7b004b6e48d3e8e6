// Runs AVX-512 instructions: as it starts, or with LATER when Python calls it. TEST names the way in which it first
// tests the processor, if any.
#include "python.h"

typedef long long Vector __attribute__((vector_size(64), aligned(1)));
Vector table[8];
int isa_available;

NOINLINE static unsigned cpuid_ebx(unsigned leaf) {
  unsigned ebx, ecx = 0, edx;
  __asm__ volatile("cpuid" : "+a"(leaf), "=b"(ebx), "+c"(ecx), "=d"(edx));
  return ebx;
}

// Microsoft's C runtime does this in every DLL.
int entry(void) {
  unsigned leaf = 0, ebx, ecx = 0, edx;
  __asm__ volatile("cpuid" : "+a"(leaf), "=b"(ebx), "+c"(ecx), "=d"(edx));
  if (edx == 'Ieni') isa_available = 6;
  return 1;
}

#define own_cpuid (cpuid_ebx(7) >> 16 & 1)
#define runtime_variable (isa_available == 6)
#define none 1

__declspec(dllexport) NOINLINE __attribute__((target("avx512f"))) void calculate(void) {
  if (TEST) table[0] = (table[1] << 3) + table[2];
#ifdef LATER
  table[3][0] = PyObject_Hash(0);
#endif
}

static int run(Object module) {
#ifndef LATER
  calculate();
#endif
  return 0;
}

MODULE(run)
