#include "analyzer/base/units.hpp"

#include <fmt/format.h>

namespace dllscope {

std::string format_count(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string format_count(std::uint64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  if (plural.empty()) return fmt::format("{} {}s", format_count(count), singular);
  return fmt::format("{} {}", format_count(count), plural);
}

std::string format_size(std::uint64_t bytes) {
  if (bytes < kib) return format_count(bytes) + " B";
  const std::uint64_t unit = bytes < mib ? kib : mib;
  const std::uint64_t tenths = (bytes / unit * 10) + (((bytes % unit * 10) + (unit / 2)) / unit);
  return fmt::format("{}.{} {}", format_count(tenths / 10), tenths % 10, unit == kib ? "KiB" : "MiB");
}

}  // namespace dllscope
