#pragma once

#include <span>
#include <vector>

#include "analyzer/model/ledger.hpp"
#include "analyzer/size/parts/contribution.hpp"

namespace dllscope::size {

/// Crosses a binary's portions with its contributions. What they leave of a portion stays, without a library. Where
/// two overlap, the first by address counts.
std::vector<Portion> cut_portions(std::span<const Portion> portions, Contributions contributions, const Binary& binary,
                                  const File& file);

}  // namespace dllscope::size
