#pragma once

#include <compare>
#include <string>
#include <vector>

#include "analyzer/model/inventory.hpp"
#include "analyzer/model/place.hpp"

namespace dllscope {

/// A link edge that is taken as if the importer had been linked with /DELAYLOAD.
struct DelayedLink {
  /// `no_file` stands for every importer.
  FileId importer = no_file;
  /// The DLL's file name, case-folded.
  std::string dll;

  friend auto operator<=>(const DelayedLink&, const DelayedLink&) = default;
};

/// Changes to the scanned program that an evaluation takes as made.
struct Edits {
  /// Import statements that no longer run, and statements whose ctypes loads no longer happen.
  std::vector<Place> deferred;
  /// Binaries that preload loops now pass over.
  std::vector<FileId> dropped_preloads;
  std::vector<DelayedLink> delayed;
  /// Files that are gone. Sorted.
  std::vector<FileId> removed;
};

}  // namespace dllscope
