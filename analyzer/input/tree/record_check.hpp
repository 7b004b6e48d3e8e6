#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/base/background_tasks.hpp"
#include "analyzer/input/environment.hpp"
#include "analyzer/model/diagnostic.hpp"

namespace dllscope::input {

/// Compares files with the hashes in their owners' RECORD. Binaries are hashed while they are read for their tables, so
/// that a wheel's member is inflated once.
class RecordCheck {
 public:
  /// Sets idle threads to hashing the files that are not named like binaries. The environment must outlive it.
  explicit RecordCheck(const Environment& environment);

  /// As `Environment::open`, for one reader of each file. Safe to call from several threads.
  [[nodiscard]] std::unique_ptr<ByteSource> open(FileId file);
  /// Hashes what is left, and returns the files that differ. One that cannot be read becomes a diagnostic.
  std::vector<FileId> finish(std::vector<Diagnostic>& diagnostics);

 private:
  struct Outcome {
    std::string digest;
    std::string error;
  };
  using Outcomes = std::map<FileId, Outcome>;

  void hash_remaining(Outcomes& outcomes) const;

  const Environment* environment_;
  Outcomes binaries_;
  Outcomes plain_files_;
  BackgroundTasks background_;
};

}  // namespace dllscope::input
