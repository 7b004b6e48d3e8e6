#pragma once

#include "analyzer/model/ledger.hpp"
#include "analyzer/model/report.hpp"
#include "analyzer/model/startup.hpp"

namespace dllscope::size {

/// The analysis' ledger, with its references and each load's reach filled in. The analysis needs its survey, and its
/// binaries their markers.
Ledger with_reach(const Analysis& analysis, const StartupFacts& startup);

}  // namespace dllscope::size
