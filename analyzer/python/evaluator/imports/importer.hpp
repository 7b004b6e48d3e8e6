#pragma once

#include <string_view>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

enum class Need : std::uint8_t {
  /// An absent module raises.
  required,
  /// An absent module gives an unbound value.
  optional,
};

/// Imports a module by its absolute name, with its parents. Unknown if the import failed and nothing caught that, or
/// if it waits for the end of the statement.
Value import_module(State& state, std::string_view name, Need need = Need::required);
/// Runs an import that had to wait.
void run_pending(State& state, const Pending& pending);

/// Both arms of an undecided condition have left imports and loads waiting: the first from position `first` of the
/// queue, the second from `second`. What both ask for happens now.
void run_common_pending(State& state, std::size_t first, std::size_t second);

/// An empty module.
Instance* make_module(State& state, Value name);
/// Runs a source file in a module's namespace.
void run_source(State& state, const Origin& origin, Dict& names, std::string_view name, FileId file);

/// While it lives, a module's body is running. The body starts afresh, whatever led to the import.
class ModuleRun {
 public:
  ModuleRun(State& state, NodeId node);
  ModuleRun(const ModuleRun&) = delete;
  ModuleRun& operator=(const ModuleRun&) = delete;
  ~ModuleRun();

 private:
  State& state_;
  Run run_;
  Override<Context> context_;
  Override<Frame*> frame_;
  Override<Value> handled_;
};

}  // namespace dllscope::python
