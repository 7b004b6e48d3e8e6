#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/python/sources/bytecode.hpp"
#include "analyzer/python/syntax/module.hpp"

namespace dllscope::python {

struct Source {
  /// Without its docstrings. Null if the file could not be read. Syntax errors are in its body, and in the bodies of
  /// its functions.
  std::unique_ptr<const syntax::Module> module;
  /// In place of the module, for a .pyc file.
  std::unique_ptr<const Bytecode> bytecode;
  std::string read_error;

  /// The memory that it takes before any function is parsed.
  [[nodiscard]] std::size_t bytes() const {
    if (bytecode) return bytecode->bytes;
    return module ? module->text().size() + module->body().tree_bytes : 0;
  }
};

/// Reads and parses each Python file once. Safe to call from several threads.
class SourceCache {
 public:
  /// The environment must outlive it.
  explicit SourceCache(const input::Environment& environment);

  [[nodiscard]] std::shared_ptr<const Source> get(FileId file) const;
  /// From then on, a source is kept only while somebody holds it.
  [[nodiscard]] bool is_full() const;

 private:
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const Source> source;
  };

  const input::Environment* environment_;
  mutable std::vector<Slot> slots_;
  mutable std::atomic<std::size_t> bytes_kept_ = 0;
};

}  // namespace dllscope::python
