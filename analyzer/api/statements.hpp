#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analyzer/api/request.hpp"
#include "analyzer/model/load.hpp"
#include "analyzer/python/evaluate.hpp"

namespace dllscope::api {

struct ChosenStatement {
  python::Statement statement;
  /// Otherwise it is reported only if it turns out to load a binary.
  bool always_reported = true;
  /// It imports a package that must work on Windows, so it is reported too if it fails.
  bool must_work = false;
};

/// Those of --import and --script. Without any, one for each top-level package. Throws UsageError.
std::vector<ChosenStatement> choose_statements(const Request& request, const python::Program& program);

/// Whether the user or a frozen application says what runs.
bool are_statements_given(const Request& request, const Inventory& inventory);

/// Imports a module of any name, even one that no import statement could spell.
python::Statement module_statement(std::string_view name);

/// Whether it maps more than the interpreter and its standard library.
bool loads_a_package_binary(const Load& load, const Inventory& inventory);

/// Throws UsageError if one of the user's statements names a module that the environment does not hold.
void refuse_unknown_modules(std::span<const Load> loads, const python::Program& program);

}  // namespace dllscope::api
