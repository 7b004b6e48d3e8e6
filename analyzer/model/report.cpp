#include "analyzer/model/report.hpp"

#include <algorithm>

namespace dllscope {

bool Analysis::complete() const { return std::ranges::none_of(diagnostics, &Diagnostic::incomplete); }

bool Report::complete() const { return std::ranges::all_of(environments, &Analysis::complete); }

}  // namespace dllscope
