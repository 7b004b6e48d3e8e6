#pragma once

#include "analyzer/size/parts/anchors.hpp"

namespace dllscope::size {

/// Carries the anchors' labels to the code around them, as far as the layout and the calls bear it out.
void spread_labels(const CodeMap& map, Labelling& labelling);

}  // namespace dllscope::size
