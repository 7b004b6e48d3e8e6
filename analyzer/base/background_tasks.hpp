#pragma once

#include <functional>
#include <memory>

namespace dllscope {

/// Work that idle threads may take up. It must be the last member of a class whose other members the work uses.
class BackgroundTasks {
 public:
  BackgroundTasks();
  BackgroundTasks(const BackgroundTasks&) = delete;
  BackgroundTasks& operator=(const BackgroundTasks&) = delete;
  /// Drops the work that has not begun, and waits for the rest.
  ~BackgroundTasks();

  /// The work is a head start that the caller must be able to do without: with one thread it is dropped, and so is any
  /// exception from it. Safe to call from several threads.
  void offer(std::function<void()> work);
  /// Helps with what was offered, until it is done.
  void wait();

 private:
  struct Group;
  std::unique_ptr<Group> group_;
};

}  // namespace dllscope
