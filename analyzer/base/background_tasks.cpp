#include "analyzer/base/background_tasks.hpp"

#include <exception>
#include <utility>

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace dllscope {

struct BackgroundTasks::Group {
  /// By default it would become a child of the parallel loop that first offers work, and it outlives that loop.
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::task_group tasks{context};
};

BackgroundTasks::BackgroundTasks() : group_(std::make_unique<Group>()) {}

BackgroundTasks::~BackgroundTasks() {
  group_->tasks.cancel();
  wait();
}

void BackgroundTasks::offer(std::function<void()> work) {
  if (tbb::this_task_arena::max_concurrency() == 1) return;
  group_->tasks.run([work = std::move(work)] {
    try {
      work();
    } catch (const std::exception&) {
      return;
    }
  });
}

void BackgroundTasks::wait() { group_->tasks.wait(); }

}  // namespace dllscope
