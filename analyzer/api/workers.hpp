#pragma once

#include <cstddef>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "analyzer/base/units.hpp"

namespace dllscope::api {

/// The threads of one request. They evaluate Python, so each gets the 8 MiB of stack that a main thread has.
class Workers {
 public:
  /// 0 for one thread a core.
  explicit Workers(std::size_t jobs)
      : count_(jobs == 0 ? static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()) : jobs),
        parallelism_(tbb::global_control::max_allowed_parallelism, count_),
        arena_(static_cast<int>(count_)) {}

  /// The calling thread takes part.
  template <typename Work>
  auto run(const Work& work) const {
    return arena_.execute(work);
  }

 private:
  std::size_t count_;
  tbb::global_control parallelism_;
  tbb::global_control stack_{tbb::global_control::thread_stack_size, 8 * mib};
  mutable tbb::task_arena arena_;
};

}  // namespace dllscope::api
