#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/finding.hpp"
#include "analyzer/model/report.hpp"
#include "analyzer/model/runtime.hpp"

namespace dllscope {

/// Bytes by path, or by the name of a section.
using Sizes = std::map<std::string, std::uint64_t>;

/// What a JSON report keeps of one environment, as far as comparisons need it. Distributions that only resolve
/// imports are left out.
struct Snapshot {
  struct BinaryFacts {
    Sizes sections;
    /// Bytes by library. Empty unless the report has them, and they compare only on the same basis.
    Sizes parts;
    std::string basis;
    /// Case-folded.
    std::set<std::string> imports;
    std::map<RuntimeKind, std::vector<std::string>> runtimes;
  };
  struct LoadFacts {
    std::string statement;
    std::uint64_t size = 0;
    bool fails = false;
    Sizes images;
  };

  struct LibraryFacts {
    /// Empty for a copy that shows none.
    std::set<std::string> versions;
    std::set<std::string> paths;
  };

  std::string name;
  std::string python;
  std::string machine;
  bool free_threaded = false;
  /// Those of its wheels.
  std::vector<std::string> tags;
  /// Versions by normalised name.
  std::map<std::string, std::string> distributions;
  std::uint64_t size = 0;
  /// Set if it was made of wheels.
  std::optional<std::uint64_t> download_size;
  /// Every binary, and the other files that the report lists.
  Sizes files;
  std::map<std::string, BinaryFacts> binaries;
  /// By qualified name. Unset if they were not searched for.
  std::optional<std::map<std::string, LibraryFacts>> libraries;
  std::vector<LoadFacts> loads;
  std::vector<Finding> findings;
  /// Of a report from before `import-fails`: the failures that it shows. They count as known, and never as fixed.
  std::vector<Finding> recorded_failures;
  std::vector<std::string> skipped_rules;
  /// Only those that make it incomplete.
  std::vector<Diagnostic> diagnostics;

  [[nodiscard]] bool is_for_pypy() const;
  /// Passes over what only an SBOM declares.
  void add_library(const Library& library, const std::string& path);
};

/// One for each environment. They equal those that are read from the report's JSON.
std::vector<Snapshot> snapshots_of(const Report& report);

}  // namespace dllscope
