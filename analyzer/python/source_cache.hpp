#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/python/syntax/module.hpp"

namespace dllscope::python {

struct Source {
  /// Null if the file could not be read. Syntax errors are in its body, and in the bodies of its functions.
  std::unique_ptr<const syntax::Module> module;
  std::string read_error;
};

/// Reads and parses each Python file once. Safe to call from several threads.
class SourceCache {
 public:
  /// The environment must outlive it.
  explicit SourceCache(const input::Environment& environment);

  /// The result lives as long as the cache.
  [[nodiscard]] const Source& get(FileId file) const;

 private:
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<const Source> source;
  };

  const input::Environment* environment_;
  mutable std::vector<Slot> slots_;
};

}  // namespace dllscope::python
