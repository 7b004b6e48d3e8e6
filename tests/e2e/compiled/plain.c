// Imports `first` and `second` as it starts, and `later` only when Python calls a function.
#include "python.h"

NOINLINE static Object import_or_fail(int* failures, const char* name) {
  Object module = PyImport_ImportModule(name);
  if (!module) ++*failures;
  return module;
}

// It ends in a jump, and the function after it is no part of it.
NOINLINE static Object import_second(void) { return PyImport_ImportModule("pkg.second"); }

__declspec(dllexport) Object method(void) { return PyImport_ImportModule("pkg.later"); }

static int run(Object module) {
  int failures = 0;
  if (!import_or_fail(&failures, "pkg.first")) return -1;
  return import_second() ? failures : -1;
}

MODULE(run)
