#pragma once

#include <string_view>
#include <vector>

#include "analyzer/identify/signs.hpp"
#include "analyzer/model/library.hpp"

namespace dllscope::identify {

/// The libraries that the file is or holds. Throws ReadError.
std::vector<Library> find_libraries(const Inventory& inventory, FileId file, const pe::Image& image,
                                    const Sightings& sightings);

}  // namespace dllscope::identify
