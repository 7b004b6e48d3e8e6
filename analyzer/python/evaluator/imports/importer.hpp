#pragma once

#include <string_view>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// What an import does about a module that is absent.
enum class IfAbsent : std::uint8_t {
  raise,
  give_unbound,
};

/// Imports a module by its absolute name, with its parents. Unknown if the import failed and nothing caught that, or
/// if it waits for the end of the statement.
Value import_module(State& state, std::string_view name, IfAbsent if_absent = IfAbsent::raise);
/// `from package import member` has found neither a name nor a submodule. Raises ImportError, unless the module may be
/// there out of sight.
Value import_absent_member(State& state, Value package, std::string_view submodule);
/// Runs an import that had to wait.
void run_waiting(State& state, const WaitingImport& waiting);

/// Both arms of an undecided condition have left imports and loads waiting: the first from position `first` of the
/// queue, the second from `second`. What both ask for happens now.
void run_common_waiting(State& state, std::size_t first, std::size_t second);

/// An empty module.
Instance* make_module(State& state, Value name);
/// Runs a source file in a module's namespace.
void run_source(State& state, const Trigger& trigger, Dict& names, std::string_view name, FileId file);

/// While it lives, a module's body is running. The body starts afresh, whatever led to the import.
class EnteredModule {
 public:
  /// If it `is_tried`, a `raise` that it may reach unseen puts the importer's `try` in doubt.
  EnteredModule(State& state, NodeId node, bool is_tried = false);
  EnteredModule(const EnteredModule&) = delete;
  EnteredModule& operator=(const EnteredModule&) = delete;
  ~EnteredModule();

 private:
  State& state_;
  RunningModule run_;
  Override<Context> context_;
  Override<Frame*> frame_;
  Override<Value> handled_;
};

}  // namespace dllscope::python
