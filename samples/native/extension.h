// As much of Python.h as a module with one function needs.
#pragma once

#include "library.h"

struct PyMethodDef {
  const char* name;
  void* (*function)(void* module, void* arguments);
  int flags;
  const char* doc;
};

struct PyModuleDef {
  long long references;
  void* base[4];
  const char* name;
  const char* doc;
  long long state_size;
  struct PyMethodDef* methods;
  void* hooks[4];
};

IMPORT void* PyLong_FromLong(long value);
IMPORT void* PyModuleDef_Init(struct PyModuleDef* definition);

#define METH_NOARGS 4

// Defines the module, whose function returns the value of `expression`.
#define EXTENSION(module_name, function_name, expression)                                             \
  static void* function_name(void* module, void* arguments) { return PyLong_FromLong(expression); }   \
  static struct PyMethodDef methods[] = {{#function_name, function_name, METH_NOARGS}, {0}};          \
  static struct PyModuleDef definition = {.references = 1, .name = #module_name, .methods = methods}; \
  EXPORT void* PyInit_##module_name(void) { return PyModuleDef_Init(&definition); }
