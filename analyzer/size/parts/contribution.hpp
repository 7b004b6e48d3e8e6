#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzer/model/binary.hpp"

namespace dllscope::size {

/// Where some of a binary's bytes come from.
struct Contributor {
  std::string library;
  /// Empty in an estimate.
  std::string object;
};

/// Ranges of one mapped image, each with where it comes from. A PDB, a map and the estimate all give this.
struct Contributions {
  struct Range {
    std::uint32_t address = 0;
    std::uint32_t size = 0;
    /// A position in `contributors`.
    std::uint32_t contributor = 0;
  };

  std::vector<Contributor> contributors;
  std::vector<Range> ranges;
};

}  // namespace dllscope::size
