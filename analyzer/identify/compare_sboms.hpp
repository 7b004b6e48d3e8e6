#pragma once

#include <span>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/library.hpp"

namespace dllscope::identify {

struct ShippedSboms {
  /// One for each distribution that ships any.
  std::vector<SbomComparison> comparisons;
  /// What they list and no binary of their distribution shows.
  std::vector<Library> declared;
  std::vector<Diagnostic> diagnostics;
};

/// Reads the SBOMs in the folders `*.dist-info/sboms` (PEP 770), and holds them against what the binaries show.
ShippedSboms compare_sboms(const input::Environment& environment, std::span<const Library> found);

}  // namespace dllscope::identify
