// The outline of what Cython writes for
//
//     import pkg.first
//     from . import second
//
// with the string table of the version in CYTHON. The table also holds "pkg.later", which nothing imports.
#include "python.h"

enum { empty, main_name, own_name, test_name, first, later, other, second, count };
#define TEXTS(X)           \
  X(empty, "")             \
  X(main_name, "__main__") \
  X(own_name, "__name__")  \
  X(test_name, "__test__") X(first, "pkg.first") X(later, "pkg.later") X(other, "other") X(second, "second")

Object strings[count];
Object globals;

#if CYTHON == 29 || CYTHON == 30
struct Record {
  Object* variable;
  const char* text;
  Size size;
  const char* encoding;
  char flags[3];
};
#define RECORD(name, text) {&strings[name], text, sizeof text},

NOINLINE int fill(struct Record* record) {
  for (; record->variable; ++record) {
    *record->variable = PyUnicode_InternFromString(record->text);
    if (PyObject_Hash(*record->variable) == -1) return -1;
  }
  return 0;
}

NOINLINE static int make_strings(void) {
#if CYTHON == 29
  static struct Record records[] = {TEXTS(RECORD){0}};
#else
  volatile struct Record records[count + 1];
#define SET(name, string) \
  records[name].variable = &strings[name], records[name].text = string, records[name].size = sizeof string;
  TEXTS(SET)
  records[count].variable = 0;
#endif
  return fill((struct Record*)records);
}
#elif CYTHON == 31
struct Record {
  const char* text;
  unsigned short size;
  unsigned flags : 7;
};
#define RECORD(name, text) {text, sizeof text},
static const struct Record records[] = {TEXTS(RECORD){0}};

NOINLINE int fill(const struct Record* record, Object* target) {
  for (; record->text; ++record, ++target) {
    *target = PyUnicode_InternFromString(record->text);
    if (PyObject_Hash(*target) == -1) return -1;
  }
  return 0;
}

static int make_strings(void) { return fill(records, strings); }
#else
#define LENGTH(name, text) sizeof text - 1,
#define TEXT(name, text) text
static const unsigned lengths[count + 2] = {TEXTS(LENGTH)};
int string_count = count;

NOINLINE static int make_strings(void) {
  const char* text = TEXTS(TEXT);
  for (int position = 0; position < string_count; text += lengths[position++]) {
    strings[position] = PyUnicode_DecodeUTF8(text, lengths[position], 0);
    if (PyObject_Hash(strings[position]) == -1) return -1;
  }
  return 0;
}
#endif

NOINLINE static Object import(Object name, Object names, int level) {
  return PyImport_ImportModuleLevelObject(name, globals, 0, names, level);
}

static int run(Object module) {
  if (make_strings() < 0 || !import(strings[first], 0, 0)) return -1;
  Object names = PyList_New(1);
  PyList_SetItem(names, 0, strings[second]);
  return import(strings[empty], names, 1) ? 0 : -1;
}

MODULE(run)
