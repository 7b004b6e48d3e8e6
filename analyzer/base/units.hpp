#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dllscope {

inline constexpr std::uint64_t kib = 1024;
inline constexpr std::uint64_t mib = 1024 * kib;
inline constexpr std::uint64_t gib = 1024 * mib;

/// "14,585"
std::string format_count(std::uint64_t count);
/// "1 file", "14,585 files". The plural defaults to the singular with an s.
std::string format_count(std::uint64_t count, std::string_view singular, std::string_view plural = {});
/// "512 B", "59.6 KiB", "2,564.1 MiB". Stops at MiB, so that large sizes compare at a glance.
std::string format_size(std::uint64_t bytes);

}  // namespace dllscope
