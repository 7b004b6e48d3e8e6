#pragma once

#include "analyzer/identify/signs.hpp"
#include "analyzer/size/parts/code_map.hpp"
#include "analyzer/size/parts/contribution.hpp"
#include "analyzer/size/parts/part_names.hpp"

namespace dllscope::size {

/// Whose a binary's bytes are, as far as the binary itself shows. Throws ReadError.
Contributions estimate_contributions(const pe::Image& image, const DataBytes& data,
                                     const identify::Sightings& sightings, const PartNames& names);

}  // namespace dllscope::size
