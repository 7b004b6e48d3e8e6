#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/python/evaluator/interpreter/state.hpp"
#include "analyzer/python/sources/module_finder.hpp"

namespace dllscope::python {

/// What the search for a module came to.
struct Discovery {
  /// A file or a namespace package of the environment.
  std::optional<FoundModule> found;
  /// The answer of a finder that scanned code put on `sys.meta_path`.
  Value spec = Value::unbound();
  /// It belongs to the standard library. `found` is set too if that was scanned.
  bool is_standard = false;
  /// Part of the search could not be followed, so the module may exist after all.
  bool is_unsure = false;

  /// Its code is in no scanned file: it lies elsewhere, as that of an editable install does, or was just written.
  bool is_out_of_sight = false;

  [[nodiscard]] bool exists() const { return found || spec.bound() || is_standard || is_out_of_sight; }
};

/// Asks `sys.meta_path`. `path` is the parent's `__path__`, or None for a top-level module.
Discovery discover_module(State& state, std::string_view name, Value path);
/// Asks Python's own finders alone.
Discovery discover_on_path(State& state, std::string_view name, Value path);

/// A ModuleSpec for it, or None.
Value make_spec(State& state, std::string_view name, const Discovery& discovery);

/// The entries of a search path that lie in the environment, as environment paths.
struct SearchPath {
  std::vector<std::string> folders;
  /// Also those outside it, as Windows paths.
  std::vector<std::string> entries;
  bool has_unknown_entries = false;
};
SearchPath read_search_path(State& state, Value path);

/// Whether some supported version of Python has this top-level module on Windows.
bool is_standard_in_any_python(std::string_view name);
std::string_view top_level_name(std::string_view module);
/// What `from ..name import` means in a package. Empty if it climbs past the top.
std::string absolute_name(std::string_view name, std::size_t level, std::string_view package);

}  // namespace dllscope::python
