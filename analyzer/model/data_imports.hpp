#pragma once

#include "analyzer/model/binary.hpp"
#include "analyzer/model/inventory.hpp"
#include "analyzer/model/plan.hpp"

namespace dllscope {

/// How many functions and variables `importer` links from `library`. Import tables carry no types, so an export counts
/// as a variable if its section is not executable. Forwarders are followed to the first binary of their name.
Importer count_imports(const Binary& importer, const Binary& library, const Inventory& inventory,
                       const Binaries& binaries);

}  // namespace dllscope
