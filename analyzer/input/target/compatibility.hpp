#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analyzer/model/inventory.hpp"

namespace dllscope::input {

/// A build of CPython.
struct Interpreter {
  PythonVersion version;
  bool free_threaded = false;
};

/// The machines and interpreters that something runs on. It starts out as all of them.
class Compatibility {
 public:
  /// What pip would install a wheel with these tags on. Without tags, anything.
  static Compatibility of_tags(std::span<const WheelTag> tags);
  static Compatibility of(Machine machine);
  static Compatibility of(Interpreter interpreter);
  static Compatibility of(const Target& target);

  Compatibility operator&(const Compatibility& other) const;
  /// Takes the common ground if there is any, and says whether there was.
  bool narrow_to(const Compatibility& other);

  [[nodiscard]] bool is_empty() const { return machines_.none() || interpreters_.none(); }
  [[nodiscard]] bool allows_any_machine() const { return machines_.all(); }
  /// False until something has named a Python, be it only as "py2.py3".
  [[nodiscard]] bool names_a_python() const { return !interpreters_.all(); }
  /// The number of pairs of machine and interpreter.
  [[nodiscard]] std::size_t breadth() const { return machines_.count() * interpreters_.count(); }

  /// The most common of its machines.
  [[nodiscard]] Machine preferred_machine() const;
  /// From old to new, with the free-threaded builds last.
  [[nodiscard]] std::vector<Interpreter> interpreters() const;

 private:
  /// Python 2.7 and 3.0 to 3.62, and the same again free-threaded.
  static constexpr std::size_t versions = 64;
  static Interpreter interpreter_at(std::size_t position);

  std::bitset<static_cast<std::size_t>(Machine::other)> machines_ = ~decltype(machines_){};
  std::bitset<2 * versions> interpreters_ = ~decltype(interpreters_){};
};

/// From "310" or "313t", as tags and file names write it.
std::optional<Interpreter> parse_interpreter(std::string_view digits);
/// From "win_amd64", "win32" or "win_arm64".
std::optional<Machine> parse_platform_tag(std::string_view platform);

}  // namespace dllscope::input
