#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analyzer/python/sources/instructions.hpp"

namespace dllscope::python {

/// One code object, and the idioms that can be told from a few of its instructions. A position before the start wraps
/// around, and holds no instruction. A branch that tests for Windows is made a jump, or nothing. Throws ReadError.
class CodeView {
 public:
  CodeView(std::span<const input::Marshalled> values, const input::Marshalled& code, PythonVersion version);

  [[nodiscard]] std::span<const CodeInstruction> instructions() const { return instructions_; }
  [[nodiscard]] const input::Marshalled& object() const { return *code_; }
  [[nodiscard]] std::string_view own_name() const { return values_[code_->items[input::Marshalled::name]].text; }
  [[nodiscard]] std::string_view name_at(std::size_t at) const { return item(input::Marshalled::names, at).text; }

  [[nodiscard]] bool is(std::size_t at, Operation operation) const {
    return at < instructions_.size() && instructions_[at].operation == operation;
  }

  /// Of no kind if the instruction loads none.
  [[nodiscard]] const input::Marshalled& constant_at(std::size_t at) const;

  /// Whether one of the `count` instructions from `first` on passes the test.
  template <typename Test>
  [[nodiscard]] bool any_of(std::size_t first, std::size_t count, Test test) const {
    for (std::size_t at = first; at != first + count; ++at) {
      if (at < instructions_.size() && test(at)) return true;
    }
    return false;
  }

  [[nodiscard]] bool calls_without_arguments(std::size_t at) const;
  [[nodiscard]] bool tests_for_main(std::size_t at) const;
  /// As in `if BUILDING: ... else: <nearly all of the module>`, where this is the end of the first arm.
  [[nodiscard]] bool skips_main_part(std::size_t at) const;

 private:
  [[nodiscard]] const input::Marshalled& item(input::Marshalled::CodeItem list, std::size_t at) const;
  [[nodiscard]] bool is_attribute(std::size_t at, std::string_view name) const;
  /// The instruction that gives the one at `at` its last operand.
  [[nodiscard]] std::size_t operand_of(std::size_t at) const { return at - (is(at - 1, Operation::prepare) ? 2 : 1); }
  /// Of the value that the instruction leaves, on Windows.
  [[nodiscard]] std::optional<bool> truth_at(std::size_t at) const;

  std::span<const input::Marshalled> values_;
  const input::Marshalled* code_;
  std::vector<CodeInstruction> instructions_;
};

}  // namespace dllscope::python
