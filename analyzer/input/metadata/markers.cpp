#include "analyzer/input/metadata/markers.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/input/metadata/versions.hpp"

namespace dllscope::input {
namespace {

constexpr std::size_t longest_marker = 4096;
constexpr std::string_view operator_characters = "<>=!~";

StringMap<std::string> variables_of(const Target& target) {
  std::string machine = target.machine == Machine::x86 ? "x86" : "AMD64";
  if (target.machine == Machine::arm64) machine = "ARM64";
  return {{"os_name", "nt"},
          {"sys_platform", "win32"},
          {"platform_system", "Windows"},
          {"platform_machine", machine},
          {"platform_release", "10"},
          {"platform_version", "10.0"},
          {"platform_python_implementation", "CPython"},
          {"implementation_name", "cpython"},
          {"implementation_version", name_of(target.python) + ".0"},
          {"python_version", name_of(target.python)},
          {"python_full_version", name_of(target.python) + ".0"},
          {"extra", ""}};
}

/// Takes the next string, operator, bracket or word off `rest`. Empty at the end.
std::string_view take_token(std::string_view& rest) {
  rest = trim(rest);
  if (rest.empty()) return {};
  std::size_t end = 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    end = std::min(rest.find(rest[0], 1), rest.size() - 1) + 1;
  } else if (operator_characters.find(rest[0]) != std::string_view::npos) {
    end = rest.find_first_not_of(operator_characters);
  } else if (rest[0] != '(' && rest[0] != ')') {
    end = rest.find_first_of(" \t\"'()<>=!~", 1);
  }
  const std::string_view token = rest.substr(0, end);
  rest.remove_prefix(token.size());
  return token;
}

std::optional<std::string> value_of(std::string_view token, const StringMap<std::string>& variables) {
  if (token.size() >= 2 && (token[0] == '"' || token[0] == '\'')) return std::string(token.substr(1, token.size() - 2));
  std::string name(token);
  std::ranges::replace(name, '.', '_');  // Old metadata says "sys.platform".
  const auto found = variables.find(name);
  return found == variables.end() ? std::nullopt : std::optional(found->second);
}

/// Evaluates the comparison that starts with `first`, and takes its other tokens off `rest`.
std::optional<bool> take_comparison(std::string_view first, std::string_view& rest,
                                    const StringMap<std::string>& variables) {
  const std::string_view operation = take_token(rest);
  if (operation == "not" && take_token(rest) != "in") return std::nullopt;
  const std::optional<std::string> left = value_of(first, variables);
  const std::optional<std::string> right = value_of(take_token(rest), variables);
  if (!left || !right) return std::nullopt;
  if (operation == "in" || operation == "not") return (right->find(*left) != std::string::npos) == (operation == "in");
  if (const std::optional<bool> result = compare_versions(*left, operation, *right)) return result;
  if (operation == "==" || operation == "===") return *left == *right;
  return operation == "!=" ? std::optional(*left != *right) : std::nullopt;
}

/// One level of brackets: an `or` of `and`s.
struct Brackets {
  bool earlier_alternatives = false;
  bool current_alternative = true;

  [[nodiscard]] bool value() const { return earlier_alternatives || current_alternative; }
  void require(bool holds) { current_alternative = current_alternative && holds; }
};

}  // namespace

bool marker_holds(std::string_view marker, const Target& target) {
  if (marker.empty() || marker.size() > longest_marker) return true;
  const StringMap<std::string> variables = variables_of(target);
  std::vector<Brackets> levels(1);
  for (std::string_view token = take_token(marker); !token.empty(); token = take_token(marker)) {
    if (token == "(") {
      levels.emplace_back();
    } else if (token == ")" && levels.size() > 1) {
      const bool value = levels.back().value();
      levels.pop_back();
      levels.back().require(value);
    } else if (token == "or") {
      levels.back() = {.earlier_alternatives = levels.back().value()};
    } else if (token != "and") {
      const std::optional<bool> holds = take_comparison(token, marker, variables);
      if (!holds) return true;
      levels.back().require(*holds);
    }
  }
  return levels.size() > 1 || levels.back().value();
}

}  // namespace dllscope::input
