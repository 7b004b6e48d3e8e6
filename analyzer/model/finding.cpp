#include "analyzer/model/finding.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(Severity severity) { return pick_name(severity, {"error", "warning", "note"}); }

}  // namespace dllscope
