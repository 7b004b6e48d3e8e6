#include "analyzer/base/version.hpp"

namespace dllscope {

std::string_view version() { return DLLSCOPE_VERSION; }

}  // namespace dllscope
