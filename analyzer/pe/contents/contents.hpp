#pragma once

#include <vector>

#include "analyzer/pe/contents/inspection.hpp"
#include "analyzer/pe/contents/markers.hpp"
#include "analyzer/pe/image.hpp"
#include "analyzer/pe/read_binaries.hpp"

namespace dllscope::pe {

struct Contents {
  std::vector<GpuCode> gpu_code;
  MarkerSearch markers;
};

/// Finds the requested facts in one pass over the sections that can hold them. `inspection` may be null.
/// Throws ReadError.
Contents search_contents(const Image& image, Facts facts, Inspection* inspection);

}  // namespace dllscope::pe
