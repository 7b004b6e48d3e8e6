#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace dllscope {

/// The entry of `names` that stands at the position of `value` in its enumeration.
template <typename Enum>
std::string_view pick_name(Enum value, std::initializer_list<std::string_view> names) {
  const auto position = static_cast<std::size_t>(value);
  return position < names.size() ? names.begin()[position] : std::string_view{};
}

}  // namespace dllscope
