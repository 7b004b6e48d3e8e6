#include "analyzer/python/sources/code_view.hpp"

#include <array>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::python {
namespace {

/// Going by its name, as in `if IS_WINDOWS:`.
std::optional<bool> truth_of_flag(std::string_view name) {
  static constexpr std::array<std::string_view, 4> true_names{"windows", "mswindows", "win", "win32"};
  static constexpr std::array<std::string_view, 8> false_names{"type_checking", "linux", "macos", "osx",
                                                               "darwin",        "posix", "sunos", "aix"};
  for (const std::string_view prefix : {"_", "is", "_"}) {
    if (starts_with_ignoring_case(name, prefix)) name.remove_prefix(prefix.size());
  }
  if (matches_any(true_names, name)) return true;
  return matches_any(false_names, name) ? std::optional(false) : std::nullopt;
}

}  // namespace

CodeView::CodeView(std::span<const input::Marshalled> values, const input::Marshalled& code, PythonVersion version)
    : values_(values), code_(&code), instructions_(decode_instructions(values, code, version)) {
  for (std::size_t at = 0; at < instructions_.size(); ++at) {
    CodeInstruction& branch = instructions_[at];
    if (!branch.taken_if || branch.target <= at) continue;
    if (const std::optional<bool> truth = truth_at(operand_of(at))) {
      branch.operation = truth == branch.taken_if ? Operation::jump : Operation::other;
    }
  }
}

const input::Marshalled& CodeView::item(input::Marshalled::CodeItem list, std::size_t at) const {
  const std::vector<std::uint32_t>& items = values_[code_->items[list]].items;
  if (instructions_[at].argument >= items.size()) throw ReadError("its bytecode uses a name or constant that it lacks");
  return values_[items[instructions_[at].argument]];
}

const input::Marshalled& CodeView::constant_at(std::size_t at) const {
  static const input::Marshalled nothing;
  return is(at, Operation::constant) ? item(input::Marshalled::constants, at) : nothing;
}

bool CodeView::is_attribute(std::size_t at, std::string_view name) const {
  return is(at, Operation::attribute) && name_at(at) == name;
}

std::optional<bool> CodeView::truth_at(std::size_t at) const {
  constexpr std::uint32_t equal = 2;
  constexpr std::uint32_t unequal = 3;
  if (is(at, Operation::name) || is(at, Operation::attribute)) return truth_of_flag(name_at(at));
  const std::size_t last = operand_of(at);
  if (constant_at(last).kind != input::Marshalled::Kind::text) return std::nullopt;
  const std::string_view text = constant_at(last).text;
  if (is(at, Operation::call) && is_attribute(last - 1, "startswith") && is_attribute(last - 2, "platform")) {
    return std::string_view("win32").starts_with(text);
  }
  if (!is(at, Operation::compare)) return std::nullopt;
  const std::uint32_t comparison = instructions_[at].argument;
  const bool is_os_name = is_attribute(last - 1, "name") && (text == "nt" || text == "posix");
  const bool is_platform = is_attribute(last - 1, "platform");
  if ((comparison != equal && comparison != unequal) || (!is_os_name && !is_platform)) return std::nullopt;
  return (text == (is_os_name ? "nt" : "win32")) == (comparison == equal);
}

bool CodeView::calls_without_arguments(std::size_t at) const {
  const auto is_call = [&](std::size_t next) { return is(next, Operation::call) && instructions_[next].argument == 0; };
  return is(at, Operation::name) && !is(at + 1, Operation::attribute) && any_of(at + 1, 2, is_call);
}

bool CodeView::tests_for_main(std::size_t at) const {
  return is(at, Operation::branch) &&
         any_of(at - 3, 3, [&](std::size_t before) { return constant_at(before).text == "__main__"; });
}

bool CodeView::skips_main_part(std::size_t at) const {
  constexpr std::size_t longest_arm = 24;
  const std::size_t target = is(at, Operation::jump) ? instructions_[at].target : instructions_.size();
  const auto tests_a_flag = [&](std::size_t test) {
    return is(test, Operation::branch) && instructions_[test].target == at + 1 && is(operand_of(test), Operation::name);
  };
  return !is(at, Operation::branch) && 2 * (target - at) > instructions_.size() &&
         any_of(at - longest_arm, longest_arm, tests_a_flag);
}

}  // namespace dllscope::python
