#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/finding.hpp"
#include "analyzer/model/link.hpp"
#include "analyzer/model/runtime.hpp"
#include "gate/gate.hpp"

namespace dllscope {

/// Something that has a size on one side at least. Lists of these start with the largest change.
struct SizeChange {
  /// The new name, if it is on both sides.
  std::string name;
  /// Empty unless the name changed, as a hash or a version in it does.
  std::string old_name;
  std::optional<std::uint64_t> before;
  std::optional<std::uint64_t> after;

  [[nodiscard]] std::int64_t growth() const {
    return static_cast<std::int64_t>(after.value_or(0) - before.value_or(0));
  }
};

struct FileChange {
  SizeChange size;
  /// Those that changed, of a binary that is on both sides.
  std::vector<SizeChange> sections;
  /// The same by library, if both sides know it in the same way.
  std::vector<SizeChange> parts;
  bool parts_are_estimates = false;
};

struct LoadChange {
  /// Named by the statement.
  SizeChange size;
  bool failed_before = false;
  bool fails_after = false;
  /// Those that joined the import path, left it, or changed in size.
  std::vector<SizeChange> images;
};

struct RuntimeChange {
  std::string path;
  RuntimeKind kind = RuntimeKind::cxx;
  std::vector<std::string> before;
  std::vector<std::string> after;
};

/// A DLL that is imported and not shipped, on one side only.
struct OutsideChange {
  std::string name;
  Supplier supplier = Supplier::missing;
  bool gained = true;
  std::vector<std::string> importers;
};

/// A library that came, went or changed its version.
struct LibraryChange {
  /// Qualified.
  std::string name;
  /// Versions. Empty on the side that lacks the library, and one empty string if no copy shows any.
  std::vector<std::string> before;
  std::vector<std::string> after;
  /// The files that hold it now, or else those that did.
  std::vector<std::string> paths;
};

/// How one environment differs from its earlier counterpart.
struct Comparison {
  std::string old_name;
  std::string new_name;
  SizeChange installed;
  SizeChange download;
  /// The most telling kind first, and within it the largest binary.
  std::vector<RuntimeChange> runtimes;
  std::vector<OutsideChange> outside;
  /// Native ones first. Unset unless both sides were searched for them.
  std::optional<std::vector<LibraryChange>> libraries;
  std::vector<Finding> new_findings;
  std::vector<Finding> fixed_findings;
  std::vector<LoadChange> loads;
  std::vector<FileChange> files;
  /// What could not be read, on either side.
  std::vector<Diagnostic> diagnostics;
};

struct Diff {
  std::vector<Comparison> environments;
  std::vector<std::string> notes;
  Gate gate;
};

}  // namespace dllscope
