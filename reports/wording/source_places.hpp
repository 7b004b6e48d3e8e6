#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "analyzer/model/finding.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope::reports {

/// A file of the user's repository.
struct RepositoryFile {
  /// From the repository's root.
  std::string path;
  /// With LF at the end of each line, and with CRLF.
  std::uint64_t size = 0;
  std::uint64_t crlf_size = 0;
};

/// Finds the source of a file, given its path under site-packages.
using FindSource = std::function<std::optional<RepositoryFile>(std::string_view)>;

struct SourcePlace {
  std::string path;
  /// 0 if it is not known.
  std::uint32_t line = 0;
};

/// Where a code host should show the finding: at the last line of its chain that the repository holds, at the source of
/// its file, or else at its own path. A line is given only if the build left the file's size as it was.
SourcePlace source_place_of(const Finding& finding, const Inventory& inventory, const FindSource& find_source);

}  // namespace dllscope::reports
