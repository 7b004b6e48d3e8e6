// As much of Python.h and Windows.h as the extensions here need, for any machine.
#pragma once

#define IMPORT __declspec(dllimport)
#define NOINLINE __declspec(noinline)

typedef void* Object;
typedef __SIZE_TYPE__ Size;

struct Slot {
  int kind;
  int (*function)(Object module);
};

struct ModuleDefinition {
  Size references;
  void* base[4];
  const char* name;
  const char* doc;
  Size state_size;
  void* methods;
  struct Slot* slots;
  void* hooks[3];
};

IMPORT Object PyModuleDef_Init(struct ModuleDefinition*);
IMPORT Object PyImport_ImportModule(const char*);
IMPORT Object PyImport_ImportModuleLevelObject(Object, Object, Object, Object, int);
IMPORT Object PyUnicode_InternFromString(const char*);
IMPORT Object PyUnicode_DecodeUTF8(const char*, Size, const char*);
IMPORT Object PyList_New(Size);
IMPORT int PyList_SetItem(Object, Size, Object);
IMPORT Size PyObject_Hash(Object);
IMPORT void* LoadLibraryA(const char*);
IMPORT void* FindFirstFileA(const char*, void*);
IMPORT char* lstrcatA(char*, const char*);

// Defines the module `core`, which Python starts by running `body`.
#define MODULE(body)                                                                             \
  static struct Slot slots[] = {{2, body}, {0}};                                                 \
  static struct ModuleDefinition definition = {.references = 1, .name = "core", .slots = slots}; \
  __declspec(dllexport) Object PyInit_core(void) { return PyModuleDef_Init(&definition); }
