#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/inventory.hpp"
#include "analyzer/python/sources/code_paths.hpp"

namespace dllscope::python {

struct BytecodeImport {
  std::uint32_t line = 0;
  /// The number of leading dots.
  std::uint32_t level = 0;
  std::string module;
  /// What it takes from the module.
  std::vector<std::string> names;
  /// These positions count through all the code of the module.
  std::uint32_t position = 0;
  CodePath path;
};

/// What a compiled module shows of its imports and loads.
struct Bytecode {
  /// In the order in which they would run, and then those in functions.
  std::vector<BytecodeImport> imports;
  /// Each string that could be a name or a path, and each name that the code uses, with its first line.
  std::map<std::string, std::uint32_t, std::less<>> strings;
  std::map<std::string, std::uint32_t, std::less<>> used_names;
  /// The global names that it binds, except by `from . import`.
  std::set<std::string, std::less<>> bound_names;
  bool imports_all_of_a_module = false;
  /// It writes to `sys.modules`, or changes its `__path__`.
  bool registers_modules = false;
  /// Roughly the memory that it takes.
  std::size_t bytes = 0;

  /// The first line that uses one of the names. 0 if none does.
  [[nodiscard]] std::uint32_t first_use(std::initializer_list<std::string_view> names) const;
  /// The same for the names of functions that import a module, or load a library, by a name that they are given.
  [[nodiscard]] std::uint32_t first_computed_import() const;
  [[nodiscard]] std::uint32_t first_library_load() const;
};

/// Whether Python would import it: a .pyc file outside `__pycache__`.
bool is_bytecode_module(std::string_view path);

/// Reads the bytes of a .pyc file. A script's functions are taken to run. Throws ReadError.
Bytecode read_bytecode(std::string_view contents, bool is_script);

bool is_application_script(const Inventory& inventory, FileId file);

}  // namespace dllscope::python
