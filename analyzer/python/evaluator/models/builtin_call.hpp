#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// The arguments of a builtin function. They make it right or unknown by construction, in two ways. Asking for an
/// argument of a kind that it has not sets `gives_unknown`: the function goes on with an empty value, and its result
/// is replaced by unknown. So is the result of a function that never asks for one of the arguments that it was given.
class Call {
 public:
  Call(State& running, Arguments& given) : state(running), arguments(given) {}

  [[nodiscard]] std::size_t size() const { return arguments.positional.size(); }
  /// Unbound if it was not given.
  [[nodiscard]] Value optional(std::size_t position, Name keyword = {}) const;
  /// Whether it was given, and is not None.
  [[nodiscard]] bool has(std::size_t position, Name keyword = {}) const;
  /// One that must be given.
  Value operator[](std::size_t position) const;
  /// The builtin value that a method is called on.
  [[nodiscard]] Value self() const { return unwrapped((*this)[0]); }
  [[nodiscard]] std::span<const Value> from(std::size_t position) const;
  /// For a function that answers for every argument, also for those that an unknown `*` or `**` may give.
  const Arguments& take_all();
  /// Whether its result can stand: all arguments were asked for, and were of the right kind.
  [[nodiscard]] bool is_understood() const;

  std::string_view text(std::size_t position, Name keyword = {});
  /// A `str` if the receiver is one, and else `bytes`.
  std::string_view text_like_self(std::size_t position, Name keyword = {});
  /// The same kind of string as the receiver, copied.
  Value string_like_self(std::string_view contents);
  /// A string, or an object with `__fspath__`.
  std::string_view path(std::size_t position);
  std::int64_t integer(std::size_t position, Name keyword = {});
  std::int64_t integer_or(std::int64_t fallback, std::size_t position, Name keyword = {});
  Sequence& sequence(std::size_t position);
  Dict& dict(std::size_t position);

  Value list_of(const std::vector<std::string>& texts);

  State& state;
  Arguments& arguments;
  mutable bool gives_unknown = false;

 private:
  /// A bit for each argument that was asked for. The last bit stands for all further positions.
  mutable std::uint64_t read_positions_ = 0;
  mutable std::uint64_t read_keywords_ = 0;
  bool takes_all_ = false;
};

Value call_builtin(State& state, const BuiltinFunction& builtin, Arguments& arguments);

/// Puts a table of functions into a namespace.
void define(Dict& names, std::span<const BuiltinFunction> functions);

// The tables. Those of methods go into the builtin classes, and those of the host into the module that
// library/host.pyi describes.
std::span<const BuiltinFunction> builtin_functions();
std::span<const BuiltinFunction> execution_functions();
std::span<const BuiltinFunction> str_methods();
std::span<const BuiltinFunction> str_conversions();
std::span<const BuiltinFunction> sequence_methods();
std::span<const BuiltinFunction> list_methods();
std::span<const BuiltinFunction> dict_methods();
std::span<const BuiltinFunction> set_methods();
std::span<const BuiltinFunction> host_imports();
std::span<const BuiltinFunction> host_loader();
std::span<const BuiltinFunction> host_files();
std::span<const BuiltinFunction> host_paths();
std::span<const BuiltinFunction> host_regex();
std::span<const BuiltinFunction> host_values();

/// The value of a builtin class that the arguments after the class make.
Value construct_builtin(Call& call, const Class& type);

/// Makes `object`, `type`, the classes of the builtin values, and the exceptions.
void install_builtin_classes(State& state);

}  // namespace dllscope::python
