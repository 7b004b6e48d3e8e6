#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace dllscope::input {

/// Calls `work` in parallel with each position in `sizes`. A file occupies one thread, so the largest must start first
/// for the threads to finish together.
void for_each_largest_first(std::span<const std::uint64_t> sizes, const std::function<void(std::size_t)>& work);

}  // namespace dllscope::input
