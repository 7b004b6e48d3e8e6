#pragma once

#include <string>
#include <vector>

#include "analyzer/identify/signs.hpp"
#include "analyzer/model/library.hpp"
#include "analyzer/pe/image.hpp"

namespace dllscope::identify {

struct ShownVersion {
  std::string version;
  std::string evidence;
};

/// A known library that one binary is or holds.
struct Presence {
  const KnownLibrary* library = nullptr;
  Linkage linkage = Linkage::static_copy;
  std::vector<std::string> evidence;
  /// Several if it was linked in more than once.
  std::vector<ShownVersion> versions;
};

/// Fills in the versions that the file shows. It takes all of a binary's libraries, since they compete for the version
/// strings that bear no name. So does `own_version`, that of the file's distribution. Throws ReadError.
void find_versions(std::vector<Presence>& present, const Sightings& sightings, const pe::Image& image,
                   std::string_view own_version);

/// The text in quotes, or "a table of its own" if it is no text.
std::string describe(const Match& match);

}  // namespace dllscope::identify
