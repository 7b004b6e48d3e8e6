#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dllscope {

/// Ordered from worst to mildest.
enum class Severity : std::uint8_t { error, warning, note };

struct Finding {
  std::string rule;
  Severity severity = Severity::warning;
  /// An environment path, or the name of a wheel.
  std::string path;
  std::string message;
};

std::string_view name_of(Severity severity);

}  // namespace dllscope
