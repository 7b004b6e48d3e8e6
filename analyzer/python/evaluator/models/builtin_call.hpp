#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// The arguments of a builtin function. Asking for one of a kind that it has not sets `gives_unknown`: the
/// function goes on with an empty value, and its result is replaced by unknown.
class Call {
 public:
  Call(State& running, Arguments& given) : state(running), arguments(given) {}

  [[nodiscard]] std::size_t size() const { return arguments.positional.size(); }
  /// Unbound if it was not given.
  [[nodiscard]] Value optional(std::size_t position, Name keyword = {}) const;
  /// Whether it was given, and is not None.
  [[nodiscard]] bool has(std::size_t position, Name keyword = {}) const;
  Value operator[](std::size_t position) const { return optional(position).otherwise({}); }
  /// The builtin value that a method is called on.
  [[nodiscard]] Value self() const { return unwrapped((*this)[0]); }
  [[nodiscard]] std::span<const Value> from(std::size_t position) const;

  std::string_view text(std::size_t position, Name keyword = {});
  /// A string, or an object with `__fspath__`.
  std::string_view path(std::size_t position);
  std::int64_t integer(std::size_t position, Name keyword = {});
  std::int64_t integer_or(std::int64_t fallback, std::size_t position, Name keyword = {});
  Sequence& sequence(std::size_t position);
  Dict& dict(std::size_t position);

  Value list_of(const std::vector<std::string>& texts);

  State& state;
  Arguments& arguments;
  bool gives_unknown = false;
};

Value call_builtin(State& state, const BuiltinFunction& builtin, Arguments& arguments);

/// Puts a table of functions into a namespace.
void define(Dict& names, std::span<const BuiltinFunction> functions);

// The tables. Those of methods go into the builtin classes, and those of the host into the module that
// library/host.pyi describes.
std::span<const BuiltinFunction> builtin_functions();
std::span<const BuiltinFunction> execution_functions();
std::span<const BuiltinFunction> str_methods();
std::span<const BuiltinFunction> sequence_methods();
std::span<const BuiltinFunction> list_methods();
std::span<const BuiltinFunction> dict_methods();
std::span<const BuiltinFunction> set_methods();
std::span<const BuiltinFunction> host_imports();
std::span<const BuiltinFunction> host_loader();
std::span<const BuiltinFunction> host_files();
std::span<const BuiltinFunction> host_paths();
std::span<const BuiltinFunction> host_regex();

/// Makes `object`, `type`, the classes of the builtin values, and the exceptions.
void install_builtin_classes(State& state);

}  // namespace dllscope::python
