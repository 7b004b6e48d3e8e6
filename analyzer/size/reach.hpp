#pragma once

#include <span>

#include "analyzer/loader/catalog.hpp"
#include "analyzer/model/ledger.hpp"
#include "analyzer/model/load.hpp"
#include "analyzer/model/startup.hpp"
#include "analyzer/model/survey.hpp"

namespace dllscope::size {

/// The ledger, with its references and each load's reach filled in. The binaries must have been read with their
/// strings. `removed` are files to take as gone.
Ledger with_reach(Ledger ledger, std::span<const Load> loads, const loader::Catalog& catalog, const Survey& survey,
                  std::span<const FileId> removed);

}  // namespace dllscope::size
