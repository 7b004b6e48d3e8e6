#include "analyzer/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace dllscope {

void for_each_largest_first(std::span<const std::uint64_t> sizes, const std::function<void(std::size_t)>& work) {
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, std::greater<>{}, [&](std::size_t position) { return sizes[position]; });
  std::atomic<std::size_t> next = 0;
  tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
    for (std::size_t turn = next++; turn < order.size() && !tbb::is_current_task_group_canceling(); turn = next++)
      work(order[turn]);
  });
}

}  // namespace dllscope
