#include "analyzer/input/metadata/versions.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"

namespace dllscope::input {
namespace {

constexpr std::size_t most_numbers = 8;

bool meets_all(std::string_view version, std::string_view specifiers) {
  return std::ranges::all_of(split(specifiers, ','), [&](std::string_view clause) {
    clause = trim(clause);
    const std::size_t end = std::min(clause.find_first_not_of("<>=!~"), clause.size());
    return compare_versions(version, clause.substr(0, end), trim(clause.substr(end))).value_or(true);
  });
}

}  // namespace

std::vector<int> release_numbers(std::string_view version) {
  std::vector<int> numbers;
  while (!version.empty() && numbers.size() < most_numbers) {
    int number = 0;
    const auto [end, error] = std::from_chars(version.data(), version.data() + version.size(), number);
    if (error != std::errc{}) break;
    numbers.push_back(number);
    version.remove_prefix(end - version.data());
    if (!version.starts_with('.')) break;
    version.remove_prefix(1);
  }
  return numbers;
}

std::optional<bool> compare_versions(std::string_view version, std::string_view operation, std::string_view wanted) {
  std::vector<int> left = release_numbers(version);
  std::vector<int> right = release_numbers(wanted);
  if (left.empty() || right.empty()) return std::nullopt;
  const std::size_t written = right.size();
  left.resize(most_numbers);
  right.resize(most_numbers);
  const auto agree_on = [&](std::size_t count) {
    return std::equal(left.begin(), left.begin() + count, right.begin());
  };
  const bool equal = agree_on(wanted.ends_with(".*") ? written : most_numbers);
  if (operation == "==" || operation == "===") return equal;
  if (operation == "!=") return !equal;
  if (operation == "~=") return left >= right && agree_on(written - 1);
  if (operation == "<") return left < right;
  if (operation == "<=") return left <= right;
  if (operation == ">") return left > right;
  if (operation == ">=") return left >= right;
  return std::nullopt;
}

bool allows_python(std::string_view specifiers, PythonVersion python) {
  constexpr std::size_t longest = 1024;
  if (specifiers.size() > longest) return true;
  // The first release and a very late one stand for all between them.
  return meets_all(name_of(python) + ".0", specifiers) || meets_all(name_of(python) + ".99", specifiers);
}

}  // namespace dllscope::input
