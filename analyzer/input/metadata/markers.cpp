#include "analyzer/input/metadata/markers.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/input/metadata/versions.hpp"

namespace dllscope::input {
namespace {

constexpr std::size_t longest_marker = 4096;
/// No release of Python 3 has had more.
constexpr int most_patch_releases = 30;
constexpr std::size_t most_extras_followed = 1000;
constexpr std::string_view operator_characters = "<>=!~";

StringMap<std::string> variables_of(const Target& target, int patch, std::string_view extra) {
  const std::string version = name_of(target.python) + '.' + std::to_string(patch);
  const bool is_pypy = !target.pypy_abi.empty();
  std::string machine = target.machine == Machine::x86 ? "x86" : "AMD64";
  if (target.machine == Machine::arm64) machine = "ARM64";
  return {{"os_name", "nt"},
          {"sys_platform", "win32"},
          {"platform_system", "Windows"},
          {"platform_machine", machine},
          {"platform_release", "10"},
          {"platform_version", "10.0"},
          {"platform_python_implementation", is_pypy ? "PyPy" : "CPython"},
          {"implementation_name", is_pypy ? "pypy" : "cpython"},
          {"implementation_version", version},
          {"python_version", name_of(target.python)},
          {"python_full_version", version},
          {"extra", std::string(extra)}};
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
  const std::string_view second = take_token(rest);
  const std::optional<std::string> right = value_of(second, variables);
  if (!left || !right) return std::nullopt;
  if ((first == "extra" || second == "extra") && (operation == "==" || operation == "!=")) {
    return (normalize_distribution_name(*left) == normalize_distribution_name(*right)) == (operation == "==");
  }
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

bool holds_with(std::string_view marker, const StringMap<std::string>& variables) {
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

}  // namespace

bool marker_holds(std::string_view marker, const Target& target, std::string_view extra) {
  if (marker.empty() || marker.size() > longest_marker) return true;
  const bool names_patch = matches_wildcard("*full_version*", marker) || matches_wildcard("*ation_version*", marker);
  for (int patch = 0; patch <= (names_patch ? most_patch_releases : 0); ++patch) {
    if (holds_with(marker, variables_of(target, patch, extra))) return true;
  }
  return false;
}

void settle_requirements(std::span<Distribution> distributions, const Target& target) {
  StringMap<Distribution*> by_name;
  std::vector<std::pair<Distribution*, std::string>> pending;
  for (Distribution& distribution : distributions) {
    by_name.emplace(normalize_distribution_name(distribution.name), &distribution);
    pending.emplace_back(&distribution, "");
    for (Requirement& requirement : distribution.requirements) requirement.applies = false;
  }
  std::set<std::pair<Distribution*, std::string>> followed;
  while (!pending.empty()) {
    const auto [distribution, extra] = pending.back();
    pending.pop_back();
    for (Requirement& requirement : distribution->requirements) {
      if (requirement.applies || !marker_holds(requirement.marker, target, extra)) continue;
      requirement.applies = true;
      const auto required = by_name.find(requirement.name);
      for (const std::string& asked : requirement.extras) {
        if (required == by_name.end() || followed.size() == most_extras_followed) break;
        if (followed.emplace(required->second, asked).second) pending.emplace_back(required->second, asked);
      }
    }
  }
}

}  // namespace dllscope::input
