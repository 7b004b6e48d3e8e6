#pragma once

#include <cstddef>
#include <vector>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace dllscope::cli {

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

}  // namespace dllscope::cli
