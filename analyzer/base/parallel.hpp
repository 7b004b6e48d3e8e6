#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

namespace dllscope {

/// The results of `make(0)` to `make(count - 1)`, in that order whatever the threads do.
template <typename Make>
auto parallel_map(std::size_t count, const Make& make) {
  std::vector<decltype(make(count))> results(count);
  // Isolated, so that a thread which waits inside one item, perhaps holding a lock, does not take up another.
  tbb::parallel_for(
      std::size_t{0}, count, [&](std::size_t at) { tbb::this_task_arena::isolate([&] { results[at] = make(at); }); },
      tbb::simple_partitioner{});
  return results;
}

/// Calls `work` in parallel with each position in `sizes`. A file occupies one thread, so the largest must start first
/// for the threads to finish together.
void for_each_largest_first(std::span<const std::uint64_t> sizes, const std::function<void(std::size_t)>& work);

/// The results of both functions. The calling thread runs the first.
template <typename First, typename Second>
auto in_parallel(const First& first, const Second& second) {
  std::pair<decltype(first()), decltype(second())> results;
  tbb::parallel_invoke([&] { tbb::this_task_arena::isolate([&] { results.second = second(); }); },
                       [&] { tbb::this_task_arena::isolate([&] { results.first = first(); }); });
  return results;
}

}  // namespace dllscope
