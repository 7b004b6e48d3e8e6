#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope {

/// The word that stands beside `value`. Empty if there is none.
template <typename Enum>
std::string_view pick_name(Enum value, std::initializer_list<std::pair<Enum, std::string_view>> names) {
  for (const auto& [candidate, name] : names) {
    if (candidate == value) return name;
  }
  return {};
}

/// The choice whose `name_of` the user typed, in any letter case. Throws UsageError, which lists them.
template <typename Enum>
Enum parse_choice(std::string_view what, std::string_view word, std::initializer_list<Enum> choices) {
  std::vector<std::string> names;
  for (const Enum choice : choices) {
    if (equal_ignoring_case(word, name_of(choice))) return choice;
    names.emplace_back(name_of(choice));
  }
  throw UsageError("'" + std::string(word) + "' is no " + std::string(what) + ". Choose from " + join(names, ", ") +
                   ".");
}

}  // namespace dllscope
