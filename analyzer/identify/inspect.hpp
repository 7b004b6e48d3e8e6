#pragma once

#include "analyzer/model/facts.hpp"
#include "analyzer/pe/contents/inspection.hpp"

namespace dllscope::identify {

/// For `pe::read_binaries`. It fills in each binary's `libraries` and its markers' `variants`, as far as the facts ask
/// for them. The inventory must outlive it.
pe::StartInspection inspect_for(Facts facts, const Inventory& inventory);

}  // namespace dllscope::identify
