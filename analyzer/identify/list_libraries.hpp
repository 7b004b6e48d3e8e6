#pragma once

#include <span>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/facts.hpp"

namespace dllscope::identify {

struct LibraryList {
  /// Sorted, with those that only an SBOM declares.
  std::vector<Library> libraries;
  std::vector<SbomComparison> sboms;
  std::vector<Diagnostic> diagnostics;
};

/// Gathers what the binaries were found to hold, and on request compares the shipped SBOMs with it.
/// `removed` is sorted.
LibraryList list_libraries(const input::Environment& environment, const Binaries& binaries,
                           std::span<const FileId> removed, Facts facts);

}  // namespace dllscope::identify
