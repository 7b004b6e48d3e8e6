#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "analyzer/base/background_tasks.hpp"
#include "analyzer/python/sources/source_cache.hpp"
#include "analyzer/python/survey/import_resolver.hpp"

namespace dllscope::python {

/// An evaluation runs on one thread, and half of its time would go into parsing. This lets idle threads parse what a
/// running module is about to import. It only fills the cache, so no result depends on it.
class ReadAhead {
 public:
  /// Both arguments must outlive it.
  ReadAhead(const input::Environment& environment, const SourceCache& sources);

  /// Offers the source, and all that it imports in turn, to idle threads.
  void offer(FileId source);

 private:
  void follow_imports(FileId source);

  const Inventory* inventory_;
  const SourceCache* sources_;
  /// By file.
  std::vector<std::atomic<bool>> is_offered_;
  std::mutex resolver_mutex_;
  ImportResolver resolver_;
  BackgroundTasks tasks_;
};

}  // namespace dllscope::python
